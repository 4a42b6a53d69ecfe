package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.fixture.Parts.field;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection that is always within its bypass window is probed all the same. */
class BusyConnectionTest extends PoolFixture {

    @ParameterizedTest
    @CsvSource({"1, 100, 0", "10, 100, 0", "1, 0, 50", "10, 10, 400"})
    void rule22_aDeadOneStopsBeingLentWithinThreeSeconds(int size, int pauseMillis, int holdMillis) {
        build(size(size));
        for (int elapsed = 0; elapsed < 9_000; elapsed += pauseMillis + holdMillis) {
            var entry = borrow();
            conn(1).dead = elapsed >= 5_000;
            assertThat(entry.resource().number)
                    .as("after %d ms", elapsed)
                    .isIn(elapsed < 5_000 ? List.of(1) : elapsed < 8_000 ? List.of(1, 2) : List.of(2));
            advance(ms(holdMillis));
            release(entry);
            advance(ms(pauseMillis));
        }
        assertThat(adapter.probes()).as("about one in two seconds").isBetween(3, 6);
    }

    @Test
    void rule22_alsoWhenItPassesFromWaiterToWaiter() {
        build(size(1));
        var entry = borrow();
        conn(1).dead = true;
        for (int i = 0; i < 30; i++) {
            var next = borrower();
            advance(ms(100));
            release(entry);
            entry = next.entry();
        }
        assertThat(entry.resource().number).isEqualTo(2);
    }

    @Test
    void rule22_alsoInASingleConnection() {
        var single = new SingleConnection<>(builder().time(time, time), size(1).build());
        use(field(single, "pool"));
        single.get().dead = true;
        for (int i = 0; i < 30; i++) {
            advance(ms(100));
            single.get();
        }
        assertThat(single.get().number).isEqualTo(2);
        single.close();
    }

    @Test
    void rule22_withKeepalivesAloneItGetsOneToo() {
        build(size(1).heartbeat(Heartbeat.INTERVALS).keepaliveTime(seconds(10)));
        cycle();
        conn(1).dead = true;
        for (int i = 0; i < 21; i++) {
            advance(seconds(1));
            cycle();
        }
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void rule22_noBorrowerWaitsForASlowProbe() {
        build(size(10));
        adapter.onValidate = adapter.take(ms(200));
        for (int i = 0; i < 400; i++) {
            cycle(); // It would never end if it had to wait, since time stands still meanwhile.
            advance(ms(25));
        }
        assertThat(conn(1).probes.get()).isGreaterThanOrEqualTo(3);
        assertThat(open()).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void rule11_anAnswerFromBeforeAnotherWasFoundDeadDoesNotCount() {
        build(size(2).keepaliveTime(seconds(10)).aliveBypassWindow(minutes(1)));
        var entries = borrow(2);
        release(entries.get(1));
        adapter.onValidate = adapter::hang; // The server has answered, but the probe has not returned yet.
        advance(seconds(11));
        drop(entries.get(0));
        adapter.heal();
        settle();
        conn(2).dead = true;

        assertThat(cycle()).isEqualTo(3);
    }

    @Test
    void aTrickleOfDeathsDoesNotKeepAConnectionFromItsWaiter() {
        build(size(3));
        var entries = borrow(3);
        release(entries.get(0));
        advance(seconds(1));
        adapter.onValidate = adapter::hang;
        adapter.onCreate = fail(new IOException());
        var waiter = borrower();
        for (int i = 1; i <= 2; i++) {
            drop(entries.get(i));
            adapter.wake(0);
            settle();
        }
        assertThat(waiter.number()).isEqualTo(1);
    }

    @Test
    void rule22_alsoInASuspendedPool() {
        build(size(1));
        pool.suspend();
        for (int i = 0; i < 5; i++) {
            cycle();
        }
        int busy = cycle();
        conn(busy).dead = true;
        for (int i = 0; i < 30; i++) {
            advance(ms(100));
            cycle();
        }
        assertThat(cycle()).isGreaterThan(busy);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rule22_itCostsOneCallAndNoProbesOfBusyConnections(boolean throwing) {
        adapter = new FakeAdapter(time) {
            @Override
            public boolean isBroken(Conn connection) {
                if (connection.dead && throwing) {
                    throw new IllegalStateException();
                }
                return connection.dead;
            }

            @Override
            public boolean reportsBreakage() {
                return true;
            }
        };
        build(size(2));
        for (int i = 0; i < 50; i++) {
            borrow(2).forEach(this::release);
            advance(ms(100));
        }
        assertThat(adapter.probes()).isZero();

        conn(1).dead = true;
        assertThat(cycle()).isEqualTo(1);
        assertThat(cycle()).isEqualTo(2);
        assertThat(conn(2).probes).as("it became suspect").hasValue(1);
        assertThat(open()).containsExactly(2);
    }

    /** A proxy overrides every method, {@code isBroken} too. */
    @Test
    @SuppressWarnings("unchecked")
    void rule22_alsoBehindAProxy() {
        var proxy = (ConnectionFactory<Conn>) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ConnectionFactory.class},
                (self, method, arguments) -> method.invoke(adapter, arguments));
        use(ConnectionPool.builder(proxy).name(name).time(time, time).build());
        cycle();
        conn(1).dead = true;
        for (int i = 0; i < 30; i++) {
            cycle();
            advance(ms(100));
        }
        assertThat(cycle()).isEqualTo(2);
    }
}
