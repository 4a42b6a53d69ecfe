package io.cpool.adapter.commons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.Heartbeat;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.SingleConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class CommonsPoolTest {
    /** All are equal, as the pool must not care. */
    private static final class Thing {
        final int number;

        Thing(int number) {
            this.number = number;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Thing;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    private static final class Recording implements PooledObjectFactory<Thing> {
        final Queue<String> calls = new ConcurrentLinkedQueue<>();
        final Set<String> failing = ConcurrentHashMap.newKeySet();
        final AtomicInteger made = new AtomicInteger();
        final Set<Integer> active = ConcurrentHashMap.newKeySet();
        volatile Thread activatedOn;
        volatile Runnable duringValidation = () -> {};

        private void note(String method, PooledObject<Thing> wrapper) {
            String call = method + " " + wrapper.getObject().number;
            calls.add(call);
            if (failing.contains(call) || failing.contains(method)) {
                throw new IllegalStateException(call + " failed, password=hunter2");
            }
        }

        @Override
        public PooledObject<Thing> makeObject() {
            var wrapper = new DefaultPooledObject<>(new Thing(made.incrementAndGet()));
            note("make", wrapper);
            return wrapper;
        }

        @Override
        public void activateObject(PooledObject<Thing> wrapper) {
            activatedOn = Thread.currentThread();
            note("activate", wrapper);
            active.add(wrapper.getObject().number);
        }

        @Override
        public void passivateObject(PooledObject<Thing> wrapper) {
            note("passivate", wrapper);
            if (!active.remove(wrapper.getObject().number)) {
                throw new IllegalStateException("passivateObject needs what activateObject makes");
            }
        }

        @Override
        public boolean validateObject(PooledObject<Thing> wrapper) {
            note("validate", wrapper);
            duringValidation.run();
            return true;
        }

        @Override
        public void destroyObject(PooledObject<Thing> wrapper) {
            note("destroy", wrapper);
        }

        @Override
        public void destroyObject(PooledObject<Thing> wrapper, DestroyMode mode) {
            note(mode == DestroyMode.NORMAL ? "destroy" : "abandon", wrapper);
        }
    }

    private final Recording factory = new Recording();
    private final ConnectionPool<Thing> pool = poolOf(factory);

    private static ConnectionPool<Thing> poolOf(PooledObjectFactory<Thing> factory) {
        var pool = new ConnectionPool<>(new CommonsPoolConnectionFactory<>(factory));
        pool.reconfigure(PoolPolicy.builder().heartbeat(Heartbeat.NONE).build());
        return pool;
    }

    @AfterEach
    void close() {
        pool.close();
    }

    /** Borrows and releases in the named way, and returns the object's number. */
    private int cycle(String way) throws Exception {
        Callable<PoolEntry<Thing>> borrow = switch (way) {
            case "borrow" -> pool::borrow;
            case "borrowAsync" -> () -> pool.borrowAsync().get();
            case "tryBorrow" ->
                () -> await().pollInSameThread()
                        .pollInterval(Duration.ofMillis(1))
                        .until(pool::tryBorrow, Optional::isPresent)
                        .get();
            default -> null;
        };
        if (borrow == null) {
            return way.equals("call")
                    ? pool.call(thing -> thing.number)
                    : pool.callAsync(thing -> thing.number).get();
        }
        try (PoolEntry<Thing> entry = borrow.call()) {
            return entry.resource().number;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"borrow", "call", "tryBorrow", "borrowAsync", "callAsync"})
    void theFactorySeesWhatCommonsPoolWouldShowIt(String way) throws Exception {
        Recording reference = new Recording();
        try (var theirs = new GenericObjectPool<>(reference)) {
            theirs.returnObject(theirs.borrowObject());
            theirs.returnObject(theirs.borrowObject());
        }
        cycle(way);
        cycle(way);
        pool.close();

        assertThat(factory.calls).containsExactlyElementsOf(reference.calls).hasSize(6);
        assertThat(factory.activatedOn == Thread.currentThread()).isEqualTo(!way.endsWith("Async"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"borrow", "call", "tryBorrow", "borrowAsync", "callAsync"})
    void anObjectThatCannotBeActivatedIsReplacedUnnoticed(String way) throws Exception {
        cycle(way);
        factory.failing.add("activate 1");

        assertThat(cycle(way)).isEqualTo(2);
        await().until(() -> factory.calls.contains("destroy 1"));
        assertThat(pool.stats().active()).isZero();
    }

    @Test
    void whereEachBorrowIsValidatedSoIsTheFirst() throws Exception {
        pool.reconfigure(PoolPolicy.builder().aliveBypassWindow(Duration.ZERO).build());
        factory.failing.add("validate 1");

        assertThat(cycle("borrow")).isEqualTo(2);
        assertThat(factory.calls).startsWith("make 1", "activate 1", "validate 1", "destroy 1", "make 2");
    }

    @Test
    void anObjectThatIsDestroyedDuringItsValidationIsNotPassivated() throws Exception {
        var adapter = new CommonsPoolConnectionFactory<>(factory);
        Thing thing = adapter.create();
        factory.duringValidation =
                () -> assertThatCode(() -> adapter.abort(thing)).doesNotThrowAnyException();

        assertThat(adapter.validate(thing)).isFalse();
        assertThat(factory.calls).endsWith("validate 1", "abandon 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"borrow", "borrowAsync", "callAsync"})
    void ifANewOneCannotBeEitherTheBorrowFails(String way) throws Exception {
        cycle(way);
        factory.failing.add("activate");

        assertThatThrownBy(() -> cycle(way))
                .hasStackTraceContaining(PoolException.class.getName())
                .hasMessageContaining("activate 2 failed, password=***")
                .rootCause()
                .hasMessageNotContaining("hunter2");
        assertThat(factory.made).hasValue(2);
        assertThat(pool.stats().active()).isZero();
    }

    @Test
    void aProbeFindsTheObjectActiveAndLeavesItPassive() throws Exception {
        cycle("borrow");
        pool.reconfigure(PoolPolicy.builder()
                .heartbeat(Heartbeat.LAZY)
                .aliveBypassWindow(Duration.ZERO)
                .build());
        factory.calls.clear();
        cycle("borrow");

        assertThat(factory.calls)
                .containsExactly("activate 1", "validate 1", "passivate 1", "activate 1", "passivate 1");
    }

    @Test
    void anObjectThatCannotBePassivatedIsDestroyed() throws Exception {
        factory.failing.add("passivate 1");

        assertThat(List.of(cycle("borrow"), cycle("borrow"))).containsExactly(1, 2);
        await().until(() -> factory.calls.contains("destroy 1"));
    }

    @Test
    void anObjectThatIsMadeAheadIsNotPassivatedBeforeItWasActive() throws Exception {
        pool.reconfigure(PoolPolicy.builder()
                .minimumIdle(1)
                .maximumPoolSize(1)
                .aliveBypassWindow(Duration.ZERO)
                .build());
        pool.init();
        await().until(() -> pool.stats().idle() == 1);
        cycle("borrow");

        assertThat(factory.calls)
                .startsWith("make 1", "activate 1", "validate 1", "passivate 1")
                .endsWith("validate 1", "passivate 1", "activate 1", "passivate 1");
    }

    @Test
    void equalObjectsAreKeptApart() {
        List<PoolEntry<Thing>> both = List.of(pool.borrow(), pool.borrow());
        both.get(0).close();
        pool.close(Duration.ZERO);

        assertThat(factory.calls).contains("destroy 1", "abandon 2");
    }

    @Test
    void aSingleConnectionsObjectIsActivatedOnce() {
        var policy = PoolPolicy.builder().aliveBypassWindow(Duration.ZERO).build();
        try (var single = new SingleConnection<>(new CommonsPoolConnectionFactory<>(factory), policy)) {
            assertThat(single.get()).isSameAs(single.get());
        }

        assertThat(factory.calls).endsWith("passivate 1", "activate 1", "validate 1", "destroy 1");
    }
}
