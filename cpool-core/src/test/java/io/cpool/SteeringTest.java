package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.CLOSED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ch.qos.logback.classic.Level;
import io.cpool.FakeAdapter.WrongPassword;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Changing a running pool: reconfigure, rotate, suspend and drain. */
class SteeringTest extends PoolFixture {
    @Test
    void reconfigure_growingServesWaitersAtOnce() {
        build(size(1));
        borrow();
        var waiters = borrowers(2);
        reconfigure(size(3));

        assertThat(waiters).extracting(Borrower::number).containsExactlyInAnyOrder(2, 3);
        assertThat(stats().maximum()).isEqualTo(3);
    }

    @Test
    void reconfigure_shrinkingClosesIdleConnectionsAndTakesNothingFromAHolder() {
        build(size(4));
        var entries = borrow(4);
        release(entries.get(3));
        reconfigure(size(1));
        assertThat(open()).containsExactly(1, 2, 3);

        var waiter = borrower();
        release(entries.get(0));
        release(entries.get(1));
        assertThat(stats().waiting()).isEqualTo(1);
        release(entries.get(2));
        assertThat(waiter.number()).isEqualTo(3);
        assertThat(open()).containsExactly(3);
    }

    @Test
    void reconfigure_shrinkingClosesTheSurplusOfCreatesInFlight() {
        build(size(3));
        adapter.onCreate = adapter::hang;
        borrowers(3);
        reconfigure(size(1));
        adapter.heal();

        assertThat(open()).hasSize(1);
        assertThat(stats().waiting()).isEqualTo(2);
    }

    @Test
    void reconfigure_appliesTimesAndUsesToConnectionsThatExist() {
        build(size(3));
        fill(3);
        var entry = borrow();
        reconfigure(size(3).maxUses(1).keepaliveTime(seconds(4)).maxLifetime(seconds(10)));
        release(entry);
        assertThat(open()).containsExactly(2, 3);

        advance(seconds(10));
        assertThat(adapter.probes()).isEqualTo(4);
        assertThat(open()).isEmpty();
    }

    @Test
    void reconfigure_appliesMinimumIdleAndTheSweepsPace() {
        build(size(3));
        cycle();
        reconfigure(size(3).minimumIdle(3));
        assertThat(open()).hasSize(3);

        reconfigure(size(3).idleTimeout(seconds(2)).housekeepingInterval(seconds(1)));
        advance(seconds(3));
        assertThat(open()).isEmpty();
    }

    @Test
    void reconfigure_repeatedOftenDoesNotPutOffTheSweep() {
        var policy = size(1).idleTimeout(minutes(1));
        build(policy);
        cycle();
        for (int i = 0; i < 9; i++) {
            advance(seconds(10));
            reconfigure(policy);
        }
        assertThat(open()).isEmpty();
    }

    @Test
    void reconfigure_repeatedOftenDoesNotPutOffKeepalives() {
        var policy = size(1).keepaliveTime(seconds(30));
        build(policy);
        cycle();
        for (int i = 0; i < 9; i++) {
            advance(seconds(10));
            reconfigure(policy);
        }
        assertThat(adapter.probes()).isEqualTo(3);
    }

    @Test
    void reconfigure_tellsTheAdapterWhichMayRefuse() {
        List<Integer> told = new ArrayList<>();
        adapter = new FakeAdapter(time) {
            @Override
            public void configure(PoolPolicy policy) {
                if (policy.maximumPoolSize() > 2) {
                    throw new IllegalArgumentException("too many");
                }
                told.add(policy.maximumPoolSize());
            }
        };
        build(size(1));
        reconfigure(size(2));

        assertThatIllegalArgumentException().isThrownBy(() -> reconfigure(size(3)));
        assertThat(told).containsExactly(1, 2);
        assertThat(pool.policy()).isEqualTo(size(2).build());
    }

    @Test
    void rotate_replacesIdleConnectionsNowAndBorrowedOnesOnReturn() {
        build(size(2).minimumIdle(2));
        var entry = borrow();
        int held = entry.resource().number;
        pool.rotate();
        assertThat(open()).containsExactly(held, 3);

        release(entry);
        assertThat(open()).containsExactly(3, 4);
    }

    @Test
    void rotate_againstACreateInFlight() {
        build(size(1));
        adapter.onCreate = adapter::hang;
        var waiter = borrower();
        pool.rotate();
        adapter.heal();

        assertThat(waiter.number()).isEqualTo(2);
        assertThat(open()).containsExactly(2);
    }

    @Test
    void rotate_againstAProbeInFlight() {
        build(size(1).aliveBypassWindow(ms(0)));
        cycle();
        conn(1).silent = true;
        var waiter = borrower();
        pool.rotate();
        adapter.heal();

        assertThat(waiter.number()).isEqualTo(2);
    }

    @Test
    void rotate_forgetsThatTheOldPasswordWasRefusedAlsoByACreateInFlight() {
        build(size(1));
        adapter.onCreate = fail(new WrongPassword());
        borrower().failure(UNAVAILABLE);
        adapter.onCreate = () -> {
            adapter.hang();
            throw new WrongPassword();
        };
        pool.rotate();
        var waiter = borrower();
        pool.rotate();
        adapter.heal();

        assertThat(waiter.number()).isEqualTo(1);
    }

    @Test
    void suspend_leavesNoSocketOrTimerAndStartWarmsAgain() {
        build(size(3).minimumIdle(2));
        var entry = borrow();
        pool.suspend();
        assertThat(adapter.live).hasValue(1);
        release(entry);
        assertThat(open()).isEmpty();
        assertThat(time.pending()).isZero();

        assertThat(pool.tryBorrow()).isEmpty();
        assertThat(cycle()).isEqualTo(3);
        assertThat(open()).isEmpty();

        pool.start();
        assertThat(open()).containsExactly(4, 5);
        advance(minutes(30));
        assertThat(open()).containsExactly(6, 7);
    }

    @Test
    void suspend_stillHandsAReturnedConnectionToAWaiter() {
        build(size(1));
        var entry = borrow();
        var waiter = borrower();
        pool.suspend();
        release(entry);

        assertThat(waiter.number()).isEqualTo(1);
    }

    @Test
    void start_looksAfterAConnectionThatWasOpenedDuringTheSuspension() {
        build(size(1).maxLifetime(minutes(1)));
        pool.suspend();
        var entry = borrow();
        pool.start();
        release(entry);
        assertThat(open()).containsExactly(1);

        advance(minutes(1));
        assertThat(open()).isEmpty();
    }

    @Test
    void drain_waitsForHoldersAndRefusesBorrowers() {
        build(size(1));
        var entry = borrow();
        var waiter = borrower();
        var drain = spawn(() -> pool.close(minutes(5)));
        waiter.failure(CLOSED);
        assertThat(drain).failsWithin(ms(300));
        assertThat(entry.resource().isOpen()).isTrue();

        release(entry);
        join(drain);
        assertThat(conn(1).aborted).isFalse();
        assertThat(logged(Level.WARN)).isEmpty();
    }

    @Test
    void drain_abortsWhatIsStillHeldAndLogsTheHolders() {
        build(size(1));
        var entry = borrower("straggler", pool::borrow).entry();
        pool.close(ms(10));

        assertThat(conn(1).aborted).isTrue();
        assertThat(logged(Level.WARN)).singleElement().asString().contains("'straggler'", "connection 1");
        assertThatIllegalStateException().isThrownBy(entry::resource);
    }

    @Test
    void drain_abortsAConnectionWhoseResetHangs() {
        adapter = FakeAdapter.resetting(time);
        build(size(1));
        var entry = borrow();
        adapter.onReset = adapter::hang;
        var releasing = spawn(() -> letGo(entry).close());
        until("reset hangs", () -> adapter.hanging() == 1);
        pool.close(ms(0));
        adapter.heal();
        join(releasing);

        assertThat(conn(1).aborted).isTrue();
        assertThat(stats().retired()).isEqualTo(1);
    }
}
