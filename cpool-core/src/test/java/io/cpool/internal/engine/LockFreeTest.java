package io.cpool.internal.engine;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.cpool.Heartbeat;
import io.cpool.PoolPolicy;
import io.cpool.fixture.Parts;
import io.cpool.fixture.PlainAdapter;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.concurrent.Workers;
import io.cpool.internal.observe.Events;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lincheck explores the interleavings of the code that runs without the lock: borrows and returns, against the pool. */
@Tag("slow")
class LockFreeTest {
    private static final int INTERLEAVINGS = 100;
    private static final long NOW = 1;

    /** An engine with one idle connection, whose workers and timers never run. */
    public static class Scene extends PlainAdapter {
        final AtomicInteger users = new AtomicInteger();
        final Engine<String> engine;
        final Slot<String> slot;

        Scene(boolean resets) {
            var setUp = new Foundation.Builder();
            setUp.time(new Stopped(), new NoWorkers());
            if (!resets) {
                setUp.withoutReset();
            }
            var ceiling = new Ceiling(1);
            Events events = setUp.events(() -> "scene");
            var limits =
                    new Limits(PoolPolicy.builder().heartbeat(Heartbeat.NONE).build());
            engine = new Engine<>(setUp.build(events, ceiling), events, this, limits, ceiling, Sharing.NONE);
            new Inside<>(engine).addIdle("connection");
            slot = Parts.<SlotTable<String>>field(engine, "table").firstIdle();
        }

        Borrow<String> borrow() {
            return engine.borrowing.takeIfReady(Thread.currentThread(), NOW);
        }

        void release(Borrow<String> borrow) {
            engine.returning.release(borrow.slot, borrow.ticket);
        }

        @Override
        public void reset(String connection) {
            use();
        }

        void use() {
            check(users.incrementAndGet() == 1, "two users at once");
            check(slot.isInPool(), "used after its retirement");
            users.decrementAndGet();
        }

        public void cycle() {
            Borrow<String> borrow = borrow();
            if (borrow != null) {
                use();
                check(slot.isBorrowedWith(borrow.ticket), "the borrow ended under its holder");
                release(borrow);
            }
        }

        void probe() {
            if (slot.claim(slot.word())) {
                use();
                slot.unclaim();
            }
        }
    }

    private static final class Stopped extends Clock {
        @Override
        public long now() {
            return NOW;
        }
    }

    private static final class NoWorkers extends Workers {
        NoWorkers() {
            super("scene", null, failure -> {});
        }

        @Override
        public void execute(Runnable task) {}

        @Override
        public Future<?> schedule(Runnable task, Duration delay) {
            return new CompletableFuture<>();
        }
    }

    private static void check(boolean fine, String otherwise) {
        if (!fine) {
            throw new AssertionError(otherwise);
        }
    }

    /** Lincheck schedules platform threads only. */
    private static void together(Runnable... actions) {
        Thread[] threads = new Thread[actions.length];
        Throwable[] thrown = new Throwable[1];
        for (int i = 0; i < actions.length; i++) {
            Runnable action = actions[i];
            threads[i] = new Thread(() -> {
                try {
                    action.run();
                } catch (AssertionError e) {
                    thrown[0] = e;
                }
            });
            threads[i].start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        if (thrown[0] != null) {
            throw new AssertionError(thrown[0]);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void borrowersAndAProbeNeverShareASlot(boolean resets) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var scene = new Scene(resets);
            together(scene::cycle, scene::cycle, scene::probe);
            check(Slot.isLendable(scene.slot.word()), "the slot was lost");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondReleaseNeverEndsTheNextBorrow(boolean resets) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var scene = new Scene(resets);
            Borrow<String> first = scene.borrow();
            var next = new AtomicReference<Borrow<String>>();
            together(() -> scene.release(first), () -> {
                scene.release(first);
                next.set(scene.borrow());
            });
            check(
                    next.get() == null
                            ? Slot.isLendable(scene.slot.word())
                            : scene.slot.isBorrowedWith(next.get().ticket),
                    "a stale ticket changed the slot");
        });
    }

    public static class Rotating extends Scene {
        public Rotating() {
            super(true);
        }

        public void rotate() {
            engine.rotate();
        }

        public void validate() {
            check(engine.stats().retired() == 1, "not retired exactly once");
            check(users.get() == 0, "used after its retirement");
        }
    }

    @Test
    void aMarkedSlotIsRetiredOnceAndNotUnderItsHolder() throws NoSuchMethodException {
        var cycle = new Actor(Rotating.class.getMethod("cycle"), List.of());
        var rotate = new Actor(Rotating.class.getMethod("rotate"), List.of());
        var validate = new Actor(Rotating.class.getMethod("validate"), List.of());
        new ModelCheckingOptions()
                .iterations(0)
                .addCustomScenario(new ExecutionScenario(
                        List.of(), List.of(List.of(cycle, cycle), List.of(rotate)), List.of(), validate))
                .invocationsPerIteration(INTERLEAVINGS)
                .minimizeFailedScenario(false)
                .verifier(EpsilonVerifier.class) // There are no results to compare.
                .addGuarantee(forClasses(StackRoom.class.getName()).allMethods().ignore()) // It looks like a livelock.
                .addGuarantee(forClasses(SlotTable.class.getName())
                        .methods("list", "remove")
                        .ignore()) // So do these loops.
                .check(Rotating.class);
    }
}
