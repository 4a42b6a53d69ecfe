package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import java.util.ArrayDeque;
import java.util.ArrayList;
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

    /** Leaves 20 idle connections under a limit of 10. */
    private void buildWithAReserve(PoolPolicy.Builder policy) {
        build(policy);
        var all = new ArrayList<CompletableFuture<PoolEntry<Conn>>>();
        while (all.size() < 20) {
            all.addAll(ask(1));
            if (stats().waiting() > 0) {
                advance(ms(200));
            }
        }
        all.forEach(entry -> join(entry).close());
        advance(seconds(3));
        assertThat(stats()).extracting("idle", "limit").containsExactly(20, 10);
    }

    @Test
    void aFixedPoolsLimitIsItsCeiling() {
        build(size(30));
        borrow(30);
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(30, LimitReason.POLICY);
    }

    @Test
    void itStartsAtTenWithinItsBounds() {
        build(adaptive(100));
        assertThat(stats()).extracting("limit", "maximum").containsExactly(10, 100);
        assertThat(time.pending()).as("timers before the first use").isZero();
        reconfigure(adaptive(4));
        assertThat(stats().limit()).isEqualTo(4);
        reconfigure(adaptive(100).minimumIdle(25));
        pool.start();
        assertThat(stats()).extracting("limit", "total").containsExactly(25, 25);
    }

    @Test
    void itFollowsTheLoadAndOpensNoConnectionTwice() {
        build(adaptive(40));
        clients.addAll(ask(60));
        serve(6, inFlight -> inFlight);
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(40, LimitReason.MORE_THROUGHPUT);

        serve(20, inFlight -> inFlight <= 12 ? inFlight : 16 - inFlight / 4);
        assertThat(stats().limit()).isBetween(10, 16);
        serve(6, inFlight -> inFlight);
        assertThat(stats()).extracting("limit", "created", "retired").containsExactly(40, 40L, 0L);
        dismissClients();
    }

    @Test
    void rule25_nestedBorrowsAreServedWellWithinTheDeadline() {
        build(adaptive(100));
        var outer = ask(10).stream().map(entry -> hold(join(entry))).toList();
        var newcomers = ask(80); // they take what the first doublings add, and hold it
        var inner = ask(outer.size());
        advance(ms(600));

        Stream.concat(newcomers.stream(), inner.stream()).forEach(entry -> hold(join(entry)));
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(100, LimitReason.STALLED);
    }

    @Test
    void rule25_aFewLongQueriesHoldNobodyUp() {
        build(adaptive(100));
        borrow(10);
        var quick = borrower();
        assertThat(stats().waiting()).isOne();
        advance(ms(175));
        assertThat(quick.number()).isEqualTo(11);
        assertThat(stats().limit()).isEqualTo(20);
    }

    @Test
    void rule25_aShortDeadlineLiftsTheLimit() {
        build(adaptive(100));
        borrow(10);
        var hasty = borrower("hasty", () -> pool.borrow(ms(20)));
        advance(ms(11));
        assertThat(hasty.number()).isEqualTo(11);
        assertThat(stats()).extracting("limit", "limitReason").containsExactly(11, LimitReason.DEADLINE);
    }

    @Test
    void rule25_aTrickleOfReturnsDoesNotHideALateWaiter() {
        build(adaptive(100).connectionTimeout(seconds(1)));
        clients.addAll(ask(100));
        serve(3, inFlight -> inFlight < 100 ? 1 : 10); // at 40 a second, the last would wait over 2 s
        assertThat(stats()).extracting("timeouts", "limit").containsExactly(0L, 100);
        dismissClients();
    }

    @Test
    void rule25_aBorrowerWhoCannotWaitGetsAConnectionFromTheReserve() {
        buildWithAReserve(adaptive(100).heartbeat(Heartbeat.NONE));
        borrow(10);
        hold(pool.tryBorrow().orElseThrow());
        hold(pool.borrow(ms(0)));
        assertThat(stats()).extracting("active", "created").containsExactly(12, 20L);
    }

    @Test
    void rule25_aFullQueueLiftsTheLimit() {
        buildWithAReserve(adaptive(100).heartbeat(Heartbeat.NONE).maxWaiters(2));
        ask(20).forEach(entry -> hold(join(entry)));
        assertThat(stats().active()).isEqualTo(20);
    }

    @Test
    void rule25_aStallIsSeenWheneverItBegins() {
        build(adaptive(100));
        borrow(10);
        advance(seconds(5));
        for (int pause = 900; pause < 1_100; pause += 20) {
            advance(ms(3_000 + pause));
            var waiter = borrower();
            advance(ms(175));
            assertThat(stats().active()).as("after %d ms", pause).isEqualTo(11);
            release(waiter.entry());
        }
    }

    @Test
    void connectionsThatAreHeldForGoodMakeNobodyWait() {
        build(adaptive(100).heartbeat(Heartbeat.NONE));
        fill(7);
        borrow(6);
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
            assertThat(stats()).extracting("limit", "limitReason").containsExactly(10, LimitReason.POLICY);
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
            assertThat(stats().limit()).isEqualTo(10);
        }
        all.forEach(entry -> failureOf(entry, UNAVAILABLE));
    }

    @Test
    void aSlowConnectIsNoStall() {
        build(adaptive(100));
        borrow(9);
        advance(seconds(5));
        adapter.onCreate = adapter.take(ms(300));
        var tenth = borrower();
        advance(ms(300));
        assertThat(tenth.number()).isEqualTo(10);
        assertThat(stats().limit()).isEqualTo(10);
    }

    @Test
    void connectsThatHangDoNotFillASmallLimit() {
        build(adaptive(1));
        reconfigure(adaptive(100));
        adapter.onCreate = adapter::hang;
        var waiter = borrower();
        advance(seconds(3));

        adapter.onCreate = FakeAdapter.SUCCEED; // The network is back, and the attempts so far are lost.
        advance(ms(1_300));
        assertThat(stats().active()).isOne();
        waiter.entry();
    }

    @Test
    void aReserveOfDroppedFlowsDoesNotSlowRecovery() {
        build(adaptive(1));
        reconfigure(adaptive(100));
        var all = ask(60);
        advance(seconds(2));
        all.forEach(entry -> join(entry).close());
        advance(seconds(3));
        assertThat(stats()).extracting("idle", "limit").containsExactly(60, 1);

        open().forEach(number -> conn(number).silent = true);
        var waiter = borrower();
        advance(ms(100));
        release(waiter.entry());
        assertThat(cycle()).as("the next borrow").isEqualTo(61);
        assertThat(stats().limit()).isOne();
    }

    @Test
    void theReserveIsNotLentAndIsClosedAfterAMinute() {
        buildWithAReserve(adaptive(100));
        List<PoolEntry<Conn>> held = new ArrayList<>(borrow(10));
        var eleventh = borrower();
        assertThat(stats()).extracting("waiting", "idle").containsExactly(1, 10);
        release(held.remove(0));
        release(eleventh.entry());
        held.forEach(this::release);

        advance(seconds(55));
        assertThat(open()).hasSize(20);
        advance(seconds(40));
        assertThat(open()).hasSize(10);
    }

    @Test
    void theReserveStandsInForAConnectionThatDies() {
        buildWithAReserve(adaptive(100));
        var held = borrow(10);
        var waiter = borrower();
        drop(held.get(0));
        assertThat(waiter.number()).isLessThanOrEqualTo(20);
    }

    @Test
    void rotatingReplacesTheReserveToo() {
        buildWithAReserve(adaptive(100));
        pool.rotate();
        assertThat(open()).isEmpty();
    }

    @Test
    void suspendingClosesTheReserveToo() {
        buildWithAReserve(adaptive(100));
        pool.suspend();
        assertThat(open()).isEmpty();
    }

    @Test
    void aLowerCeilingClosesTheReserveAtOnce() {
        buildWithAReserve(adaptive(100));
        borrow(10);
        reconfigure(adaptive(12));
        assertThat(stats()).extracting("total", "active").containsExactly(12, 10);
    }

    @Test
    void aFixedSizeLendsTheReserve() {
        buildWithAReserve(adaptive(100));
        reconfigure(size(100));
        borrow(20);
        assertThat(stats()).extracting("limit", "created").containsExactly(100, 20L);
    }

    @Test
    void aBusyPoolThatTurnsAdaptiveKeepsWhatItHas() {
        build(size(100));
        borrow(30);
        reconfigure(adaptive(100));
        assertThat(stats().limit()).isEqualTo(30);
    }

    @Test
    void anUnusedPoolKeepsNoTimer() {
        buildWithAReserve(adaptive(100));
        advance(minutes(60));
        assertThat(open()).isEmpty();
        assertThat(time.pending()).isZero();
        assertThat(stats().limit()).isEqualTo(10);
    }
}
