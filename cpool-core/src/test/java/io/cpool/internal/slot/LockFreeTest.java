package io.cpool.internal.slot;

import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.state.Ceiling;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/** Lincheck explores the interleavings of the code that runs without the lock: {@link Slot} and {@link SlotTable}. */
class LockFreeTest {
    private static final int INTERLEAVINGS = 100;
    private static final long NOW = 1;

    /** A table with one idle slot, and the steps that borrowers and the pool take on it. */
    private static final class Scene {
        final SlotTable<String> table = new SlotTable<>(new Ceiling(1));
        final Slot<String> slot = new Slot<>(1, "connection", NOW, 0);
        final AtomicInteger users = new AtomicInteger();
        final AtomicInteger retirements = new AtomicInteger();

        Scene() {
            table.add(slot);
            slot.unclaim();
        }

        long borrow() {
            return table.tryLend(slot, Thread.currentThread(), NOW, Clock.NEVER);
        }

        void use() {
            check(users.incrementAndGet() == 1, "two users at once");
            check(retirements.get() == 0, "used after its retirement");
            users.decrementAndGet();
        }

        void release(long ticket, boolean plain) {
            if (!(plain && slot.returnAtOnce(ticket)) && slot.beginReturn(ticket)) {
                use(); // as a reset would
                if (!slot.endReturn(ticket)) {
                    retirements.incrementAndGet();
                }
            }
        }

        void cycle(boolean plain) {
            long ticket = borrow();
            if (ticket != Slot.NO_TICKET) {
                use();
                check(slot.isBorrowedWith(ticket), "the borrow ended under its holder");
                release(ticket, plain);
            }
        }

        void probe() {
            if (slot.claim(slot.word())) {
                use();
                slot.unclaim();
            }
        }

        void retireWhenFree() {
            slot.markToRetire(RetireReason.ROTATED);
            if (slot.claim(slot.word())) {
                retirements.incrementAndGet();
            }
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

    @Test
    void borrowersAndAProbeNeverShareASlot() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var scene = new Scene();
            together(() -> scene.cycle(true), () -> scene.cycle(false), scene::probe);
            check(Slot.isLendable(scene.slot.word()), "the slot was lost");
        });
    }

    @Test
    void aSecondReleaseNeverEndsTheNextBorrow() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var scene = new Scene();
            long ticket = scene.borrow();
            var next = new AtomicLong();
            together(() -> scene.release(ticket, false), () -> {
                scene.release(ticket, true);
                next.set(scene.borrow());
            });
            check(
                    next.get() == Slot.NO_TICKET
                            ? Slot.isLendable(scene.slot.word())
                            : scene.slot.isBorrowedWith(next.get()),
                    "a stale ticket changed the slot");
        });
    }

    @Test
    void aMarkedSlotIsRetiredOnceAndNotUnderItsHolder() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var scene = new Scene();
            together(
                    () -> {
                        scene.cycle(true);
                        scene.cycle(false);
                    },
                    scene::retireWhenFree);
            check(scene.retirements.get() == 1, "not retired exactly once");
        });
    }
}
