package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The working limit in a whole pool. {@code ControllerTest} has the search itself. */
class AdaptiveTest extends PoolFixture {
    private final Queue<CompletableFuture<PoolEntry<Conn>>> clients = new ArrayDeque<>();

    private static PoolPolicy.Builder adaptive(int ceiling) {
        return size(ceiling).sizing(Sizing.ADAPTIVE);
    }

    private List<CompletableFuture<PoolEntry<Conn>>> ask(int count) {
        var asked = Stream.generate(pool::borrowAsync).limit(count).toList();
        settle();
        return asked;
    }

    /** Keeps the clients borrowing. Each 25 ms, the server finishes so many of the calls that it has. */
    private void serve(int seconds, IntUnaryOperator finishes) {
        for (int tick = 0; tick < seconds * 40; tick++) {
            for (int i = finishes.applyAsInt(stats().active()); i > 0; i--) {
                join(clients.remove()).close();
                clients.add(pool.borrowAsync());
            }
            advance(ms(25));
        }
    }

    private void dismissClients() {
        clients.forEach(client -> join(client).close());
        clients.clear();
    }

    /** Leaves 20 idle connections under a limit of 10. The server did as much with 10 as with 20. */
    private void buildWithAReserve(PoolPolicy.Builder policy) {
        build(policy.minimumIdle(10));
        clients.addAll(ask(30));
        for (int i = 0; i < 10 && stats().limit() > 10; i++) {
            serve(1, inFlight -> inFlight > 10 ? 5 : 6);
        }
        dismissClients();
        advance(seconds(1));
        assertThat(stats()).extracting("idle", "limit").containsExactly(20, 10);
    }

    @Test
    void aFixedPoolsLimitIsItsCeiling() {
        build(size(30));
        borrow(30);
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(30, LimitReason.POLICY);
    }

    @Test
    void rule25_aBorrowerWhoCannotWaitGetsAConnectionFromTheReserve() {
        buildWithAReserve(adaptive(20).heartbeat(Heartbeat.NONE));
        borrow(10);
        hold(pool.tryBorrow().orElseThrow());
        hold(pool.borrow(ms(0)));
        assertThat(stats()).extracting("active", "created").containsExactly(12, 20L);
    }

    @Test
    void connectionsThatAreHeldForGoodMakeNobodyWait() {
        build(adaptive(100).heartbeat(Heartbeat.NONE));
        fill(13);
        borrow(12);
        for (int i = 0; i < 1_500; i++) {
            var entry = pool.borrowAsync();
            assertThat(entry).as("borrow %d", i).isCompleted();
            join(entry).close();
            advance(ms(100));
        }
    }

    @Test
    void theCeilingStillHolds() {
        build(adaptive(15).connectionTimeout(seconds(2)));
        var all = ask(16);
        advance(seconds(2));
        assertThat(failureOf(all.get(15), EXHAUSTED)).hasMessageContaining("active=15", "maximum=15");
        all.subList(0, 15).forEach(entry -> hold(join(entry)));
    }

    @Test
    void anOutageDoesNotMoveTheLimit() {
        build(adaptive(100));
        adapter.onCreate = FakeAdapter.fail(new IllegalStateException("refused"));
        var all = ask(50);
        for (int i = 0; i < 15; i++) {
            advance(seconds(1));
            assertThat(stats()).extracting("limit", "limitReason").containsExactly(100, LimitReason.POLICY);
        }
        all.forEach(entry -> failureOf(entry, UNAVAILABLE));
    }

    @Test
    void connectsThatHangDoNotMoveTheLimit() {
        build(adaptive(100));
        adapter.onCreate = adapter::hang;
        var all = ask(50);
        for (int i = 0; i < 15; i++) {
            advance(seconds(1));
            assertThat(stats().limit()).isEqualTo(100);
        }
        all.forEach(entry -> failureOf(entry, UNAVAILABLE));
    }

    @Test
    void theReserveStandsInForAConnectionThatDies() {
        buildWithAReserve(adaptive(20));
        var held = borrow(10);
        var waiter = borrower();
        drop(held.get(0));
        assertThat(waiter.number()).isLessThanOrEqualTo(20);
    }

    @Test
    void rotatingReplacesTheReserveToo() {
        buildWithAReserve(adaptive(20));
        pool.rotate();
        assertThat(open()).allMatch(number -> number > 20);
    }

    @Test
    void suspendingClosesTheReserveToo() {
        buildWithAReserve(adaptive(20));
        pool.suspend();
        assertThat(open()).isEmpty();
    }

    @Test
    void aLowerCeilingClosesTheReserveAtOnce() {
        buildWithAReserve(adaptive(20));
        borrow(10);
        reconfigure(adaptive(12));
        assertThat(stats()).extracting("total", "active").containsExactly(12, 10);
    }

    @Test
    void aFixedSizeLendsTheReserve() {
        buildWithAReserve(adaptive(20));
        reconfigure(size(100));
        borrow(20);
        assertThat(stats()).extracting("limit", "created").containsExactly(100, 20L);
    }

    @Test
    void itStartsAtTheCeilingAndFollowsIt() {
        build(adaptive(100));
        assertThat(stats()).extracting("limit", "total").containsExactly(100, 0);
        assertThat(time.pending()).as("timers before the first use").isZero();
        reconfigure(adaptive(4));
        assertThat(stats().limit()).isEqualTo(4);
        reconfigure(adaptive(30));
        borrow(30);
    }

    @Test
    void rule25_aFewLongQueriesHoldNobodyUp() {
        buildWithAReserve(adaptive(20));
        borrow(10);
        var quick = borrower();
        assertThat(stats()).extracting("waiting", "idle").containsExactly(1, 10);
        advance(ms(350));
        quick.entry();
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(20, LimitReason.STALLED);
    }

    @Test
    void rule25_aShortDeadlineIsNotHeldBack() {
        buildWithAReserve(adaptive(20));
        borrow(10);
        borrower("hasty", () -> pool.borrow(ms(20))).entry();
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(20, LimitReason.DEADLINE);
    }

    @Test
    void rule25_theQueueDoesNotFillForTheLimit() {
        buildWithAReserve(adaptive(20));
        reconfigure(adaptive(20).heartbeat(Heartbeat.NONE).maxWaiters(2));
        ask(20).forEach(entry -> hold(join(entry)));
        assertThat(stats().active()).isEqualTo(20);
    }

    @Test
    void rule25_aThreadThatHoldsAConnectionIsNotHeldBack() {
        buildWithAReserve(adaptive(20));
        borrow(9);
        borrower("nesting", () -> {
                    PoolEntry<Conn> outer = pool.borrow();
                    pool.borrow().close();
                    return outer;
                })
                .entry();
        assertThat(stats().limit()).isEqualTo(10);
    }

    @Test
    void rule25_norDoesItWaitBehindThoseWhoHoldNone() {
        build(adaptive(2));
        var held = borrow(2);
        var nesting = borrower("nesting", () -> {
            PoolEntry<Conn> outer = pool.borrow();
            pool.borrow().close();
            return outer;
        });
        var plain = borrowers(2);
        advance(ms(20));
        release(held.get(0));
        until("it asks again", () -> stats().waiting() == 3);
        release(held.get(1));

        nesting.entry();
        plain.get(0).entry();
        assertThat(stats().waiting()).isOne();
    }

    @Test
    void aReserveOfDroppedFlowsDoesNotSlowRecovery() {
        buildWithAReserve(adaptive(20));
        open().forEach(number -> conn(number).silent = true);
        var waiter = borrower();
        advance(ms(600));
        assertThat(waiter.number()).isEqualTo(21);
    }

    @Test
    void anUnusedPoolKeepsNoTimer() {
        buildWithAReserve(adaptive(20));
        reconfigure(adaptive(20));
        advance(minutes(60));
        assertThat(open()).isEmpty();
        assertThat(time.pending()).isZero();
        assertThat(stats().limit()).isEqualTo(20);
    }
}
