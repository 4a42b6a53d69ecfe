package io.cpool.internal.engine;

import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import io.cpool.internal.observe.Events;
import java.util.List;
import java.util.function.Predicate;

/** The bounded waits of closing and suspending. Each is for one engine, or for keys that share a lock. */
public final class Shutdown {
    /** How long creates and probes may go on before they are written off. */
    private static final long GRACE = 500 * Clock.MILLISECOND;

    private Shutdown() {}

    /** For engines that have stopped lending. Waits for the borrowed connections, then aborts them and logs their holders. */
    public static void drain(List<? extends Engine<?>> engines, long timeout) {
        await(engines, engine -> engine.table().size() == engine.calls().count(Kind.PROBE), timeout);
        engines.forEach(engine -> engine.lock.changeAndReconcile(() -> abortBorrowed(engine)));
    }

    private static <T> void abortBorrowed(Engine<T> engine) {
        String heldBy = engine.holders().describeAll();
        // Race: a marked slot that is borrowed now stays so until its holder has had the lock.
        List<Slot<T>> borrowed = engine.table().list().stream()
                .filter(slot -> Slot.isBorrowed(slot.word()))
                .toList();
        borrowed.forEach(slot -> engine.tasks().abort(slot, RetireReason.CLOSED));
        if (!borrowed.isEmpty()) {
            engine.lock.afterUnlock(() -> engine.events.abortedAtClose(heldBy));
        }
    }

    /**
     * Waits until these have no socket but those that borrowers hold or wait for. A suspended pool may go on serving, so
     * it waits only for the calls that it finds, and not for those that traffic starts.
     */
    public static void awaitCalls(List<? extends Engine<?>> engines) {
        if (engines.isEmpty()) {
            return;
        }
        Engine<?> any = engines.get(0);
        long began = any.clock.now();
        await(engines, engine -> !engine.calls().isOpeningOrProbing(began), GRACE);
        engines.forEach(engine -> engine.lock.changeAndReconcile(() -> {
            if (engine.queue().isEmpty() && !engine.isRunning()) {
                engine.calls().writeOffAllStartedBy(Kind.CREATE, began);
                engine.calls().writeOffAllStartedBy(Kind.PROBE, began);
            }
        }));
        long now = any.clock.now();
        long limit = any.limits().validationTimeout + GRACE;
        await(engines, engine -> !engine.calls().isClosing(engine.isClosed() ? Clock.NEVER : now), limit);
    }

    private static void await(List<? extends Engine<?>> engines, Predicate<Engine<?>> done, long nanos) {
        if (!engines.isEmpty()) {
            engines.get(0).lock.await(() -> engines.stream().allMatch(done), nanos);
        }
    }

    /** The last step of a close. */
    public static void endThreads(Foundation foundation, Events events) {
        foundation.workers.stop();
        foundation.workers.awaitEnd();
        events.listeners().closed();
    }
}
