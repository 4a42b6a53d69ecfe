package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import io.cpool.FakeAdapter.Conn;
import io.cpool.fixture.Threads;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules 1 to 4. */
class OwnershipTest extends PoolFixture {
    @Test
    void rule01_equalConnectionsHaveOneHolderEach() {
        build(size(3));
        var entries = borrow(3);
        assertThat(entries).extracting(entry -> entry.resource().number).containsExactly(1, 2, 3);
        assertThat(pool.tryBorrow()).isEmpty();

        release(entries.get(1));
        assertThat(borrow().resource().number).isEqualTo(2);
        drop(entries.get(2));
        assertThat(open()).containsExactly(1, 2);
    }

    @ParameterizedTest(name = "with reset: {0}")
    @ValueSource(booleans = {false, true})
    void rule02_aStaleEntryCannotTouchTheNextBorrow(boolean resets) {
        adapter = resets ? FakeAdapter.resetting(time) : adapter;
        build(size(1));
        var stale = borrow();
        release(stale);
        assertThatIllegalStateException().isThrownBy(stale::resource);
        var current = borrow();

        stale.close();
        pool.release(stale);
        pool.drop(stale);

        assertThatIllegalStateException().isThrownBy(stale::resource);
        assertThat(current.resource().number).isEqualTo(1);
        assertThat(stats().active()).isEqualTo(1);
        assertThat(conn(1).resets).hasValue(resets ? 1 : 0);
    }

    @Test
    void rule02_aDroppedEntryIsStaleAndWasNotReset() {
        adapter = FakeAdapter.resetting(time);
        build(size(1));
        var entry = borrow();
        drop(entry);
        drop(entry);
        release(entry);

        assertThatIllegalStateException().isThrownBy(entry::resource);
        assertThat(conn(1).resets).hasValue(0);
        assertThat(stats().retired()).isEqualTo(1);
    }

    @Test
    void rule02_anotherPoolsEntryIsRefused() {
        build(size(1));
        var entry = borrow();
        try (var other = new ConnectionPool<>(adapter)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> other.release(entry))
                    .withMessageContaining("connection 1 of pool '" + name + "'");
            assertThatIllegalArgumentException().isThrownBy(() -> other.drop(entry));
        }
        assertThat(entry.resource().number).isEqualTo(1);
    }

    @Test
    void rule02_anotherThreadMayReleaseOrDropWhileInterrupted() {
        build(size(2));
        var entries = borrow(2);
        var waiters = borrowers(2);

        boolean keptFlag = join(spawn("other", () -> {
            Thread.currentThread().interrupt();
            pool.release(letGo(entries.get(0)));
            pool.drop(letGo(entries.get(1)));
            return Thread.interrupted();
        }));

        assertThat(keptFlag).isTrue();
        assertThat(waiters).extracting(Borrower::number).containsExactlyInAnyOrder(1, 3);
    }

    @Test
    void rule03_anErrorOrNullFromCreateCostsNoCapacity() {
        build(size(1));
        adapter.onCreate = fail(new NoClassDefFoundError("driver"));
        var borrower = borrower();
        adapter.heal();
        adapter.createsNull = true;
        advance(ms(400));
        assertThat(stats().createFailures()).isEqualTo(2);

        adapter.heal();
        advance(ms(400));
        assertThat(borrower.number()).isEqualTo(1);
    }

    @Test
    void rule03_errorsFromValidateCloseAndAbortCostNoCapacity() {
        build(size(1));
        fill(1);
        adapter.onValidate = adapter.onClose = adapter.onAbort = fail(new StackOverflowError());
        advance(seconds(1));
        assertThat(cycle()).isEqualTo(2);

        conn(2).silent = true;
        advance(seconds(1));
        var borrower = borrower();
        advance(seconds(1));
        assertThat(borrower.number()).isEqualTo(3);
        assertThat(open()).containsExactly(3);
    }

    @Test
    void rule03_aResetThatThrowsRetiresTheConnection() {
        adapter = FakeAdapter.resetting(time);
        build(size(1));
        adapter.onReset = fail(new InternalError());

        assertThat(cycle()).isEqualTo(1);
        assertThat(open()).isEmpty();
        assertThat(cycle()).isEqualTo(2);
    }

    @Test
    void rule03_aResetThatIsInterruptedKeepsTheFlag() {
        adapter = FakeAdapter.resetting(time);
        build(size(1));
        adapter.onReset = fail(new InterruptedException());
        pool.release(letGo(borrow()));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(open()).isEmpty();
    }

    @Test
    void rule03_aListenerThatThrowsStopsNothingAndIsLoggedOnce() {
        var broken = (PoolListener) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {PoolListener.class}, (proxy, method, arguments) -> {
                    throw new InternalError("listener");
                });
        build(size(1).minimumIdle(1).maxLifetime(minutes(1)).leakTimeout(seconds(1)));
        pool.addListener(broken);
        var entry = borrow();
        borrower("impatient", () -> pool.borrow(ms(0))).failure(PoolException.Reason.EXHAUSTED);
        advance(seconds(1));
        Threads.until("the leak is reported", () -> pool.stats().leaks() == 1);
        release(entry);
        advance(minutes(2));

        assertThat(open()).containsExactly(3);
        assertThat(logged(Level.WARN)).filteredOn(it -> it.contains("listener")).hasSize(1);
    }

    @Test
    void rule03_anAdapterThatCannotJudgeOrDescribeAFailureIsRetried() {
        adapter = new FakeAdapter(time) {
            @Override
            public boolean isPermanent(Throwable createFailure) {
                throw new InternalError();
            }
        };
        adapter.onCreate = fail(new IOException() {
            @Override
            public String getMessage() {
                throw new InternalError();
            }
        });
        build(size(1));
        var borrower = borrower();
        adapter.heal();
        advance(ms(400));

        assertThat(borrower.number()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(Heartbeat.class)
    void rule04_aFunctionThatThrowsHasItsConnectionProbed(Heartbeat heartbeat) {
        build(size(2).heartbeat(heartbeat));
        fill(2);
        var thrown = new IOException();
        int probesEach = heartbeat == Heartbeat.NONE ? 0 : 1;

        assertThatThrownBy(() -> pool.call(connection -> {
                    throw thrown;
                }))
                .isSameAs(thrown);
        assertThat(borrow().resource().number).isEqualTo(2); // the others are not suspect
        assertThat(cycle()).isEqualTo(1);
        assertThat(conn(1).probes).hasValue(probesEach);

        assertThatThrownBy(() -> pool.run(connection -> {
                    throw new InternalError();
                }))
                .isInstanceOf(InternalError.class);
        cycle();
        cycle();
        assertThat(adapter.probes()).isEqualTo(2 * probesEach);
    }

    @Test
    void rule04_aFunctionThatReturnsCostsNoProbe() {
        build(size(1));
        var seen = new AtomicReference<Conn>();
        pool.run(seen::set);
        Integer number = pool.call(connection -> connection.number);
        Object nothing = pool.call(connection -> null);

        assertThat(seen.get().number).isEqualTo(number);
        assertThat(nothing).isNull();
        assertThat(adapter.probes()).isZero();
        assertThat(stats().active()).isZero();
    }
}
