package io.cpool;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.engine.Inside;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lincheck explores how the real engine's release meets a borrower who is about to wait. No deadline ever comes, so a
 * waiter that is missed shows as a hang.
 */
@Tag("slow")
class LostWakeUpTest {
    private static final int INTERLEAVINGS = 300;

    /** A pool with no threads of its own, whose one connection is lent. Time stands still: waiters compete. */
    public static class Competing {
        private final ConnectionPool<String> pool;
        private final PoolEntry<String> held;

        public Competing() {
            this(0);
        }

        Competing(long step) {
            pool = ConnectionPool.builder(new Full())
                    .policy(PoolPolicy.builder()
                            .maximumPoolSize(1)
                            .heartbeat(Heartbeat.NONE)
                            .build())
                    .time(new Stepping(step), (task, delay) -> new CompletableFuture<>())
                    .build();
            Inside.of(pool).addIdle("connection");
            held = pool.borrow();
        }

        public void release() {
            held.close();
        }

        public void cycle() {
            pool.borrow().close();
        }
    }

    /** Each look at the clock takes a millisecond, so waiters are handed the connection. */
    public static class HandedOver extends Competing {
        public HandedOver() {
            super(Clock.MILLISECOND);
        }
    }

    private static final class Stepping extends Clock {
        private final AtomicLong now = new AtomicLong(1);
        private final long step;

        Stepping(long step) {
            this.step = step;
        }

        @Override
        public long now() {
            return step == 0 ? 1 : Math.min(now.addAndGet(step), 100 * step);
        }

        @Override
        public void parkUntil(long deadline) {
            LockSupport.park();
        }
    }

    private static final class Full implements ConnectionFactory<String> {
        @Override
        public String create() {
            throw new AssertionError("the pool is full");
        }

        @Override
        public boolean validate(String connection) {
            return true;
        }

        @Override
        public void close(String connection) {}
    }

    @ParameterizedTest
    @ValueSource(classes = {Competing.class, HandedOver.class})
    void aReleaseNeverMissesAWaiter(Class<?> scene) throws NoSuchMethodException {
        var release = new Actor(scene.getMethod("release"), List.of());
        var cycle = new Actor(scene.getMethod("cycle"), List.of());
        new ModelCheckingOptions()
                .iterations(0)
                .addCustomScenario(new ExecutionScenario(
                        List.of(), List.of(List.of(release), List.of(cycle)), List.of(cycle), null))
                .invocationsPerIteration(INTERLEAVINGS)
                .minimizeFailedScenario(false)
                .verifier(EpsilonVerifier.class) // there are no results to compare
                .addGuarantee(forClasses(StackRoom.class.getName()).allMethods().ignore()) // it looks like a livelock
                .check(scene);
    }
}
