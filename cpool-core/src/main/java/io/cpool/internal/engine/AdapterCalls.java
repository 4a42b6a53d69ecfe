package io.cpool.internal.engine;

import io.cpool.ConnectionInfo;
import io.cpool.internal.concurrent.Throttle;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.engine.AdapterCall.Kind;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;

/** The adapter calls in flight: starts them, holds them to their limits, and writes off those that hang. */
final class AdapterCalls {
    private final Engine<?> engine;

    // Guarded by the pool's lock.
    /** The calls of each kind in order of start, each with the timer for its limit. */
    private final Map<Kind, Map<AdapterCall, Future<?>>> inFlight = new EnumMap<>(Kind.class);

    /** Written off, and still not returned. */
    private final Set<AdapterCall> stuck = new HashSet<>();

    private final Throttle warnings = new Throttle();
    private long writeOffs;

    AdapterCalls(Engine<?> engine) {
        this.engine = engine;
    }

    private Map<AdapterCall, Future<?>> of(Kind kind) {
        return inFlight.getOrDefault(kind, Collections.emptyMap());
    }

    void start(AdapterCall call, long limit) {
        inFlight.computeIfAbsent(call.kind, kind -> new LinkedHashMap<>(2))
                .put(call, engine.lock.changeAfter(limit, () -> writeOff(call)));
        Runnable task = () -> {
            try {
                call.run();
            } finally {
                engine.lock.changeAndReconcile(() -> finish(call));
            }
        };
        if (call.kind == Kind.PROBE) {
            // Its connection has a place in the pool. Behind a wave of connects, a good one would pass for silent.
            engine.lock.firstOnWorker(task);
        } else {
            engine.ceiling().take(Ceiling.Place.OPENING_OR_CLOSING);
            engine.lock.onWorker(task);
        }
    }

    private void finish(AdapterCall call) {
        // Race: neither in flight nor stuck, the call was abandoned with its pool's other connections.
        if (stopAwaiting(call)) {
            call.finished(engine.clock.now(), false);
        } else if (stuck.remove(call)) {
            engine.ceiling().free(Ceiling.Place.WRITTEN_OFF);
            call.finished(engine.clock.now(), true);
        }
    }

    /** Returns whether the call was in flight. */
    private boolean stopAwaiting(AdapterCall call) {
        Future<?> timer = of(call.kind).remove(call);
        if (timer == null) {
            return false;
        }
        Timers.cancel(timer);
        if (call.kind != Kind.PROBE) {
            engine.ceiling().free(Ceiling.Place.OPENING_OR_CLOSING);
        }
        call.noLongerAwaited();
        return true;
    }

    private void writeOff(AdapterCall call) {
        if (!stopAwaiting(call)) {
            return; // Race: it finished while the timer waited for the lock.
        }
        long now = engine.clock.now();
        stuck.add(call);
        engine.ceiling().take(Ceiling.Place.WRITTEN_OFF);
        writeOffs++;
        // On a worker, because an interrupt closes the channel that its target is blocked on, and that may block.
        engine.lock.onWorker(call::interrupt);
        int hanging = stuck.size();
        boolean loud = warnings.allows(now);
        engine.lock.log(() -> engine.events.writtenOff(call.kind.method, call.id, now - call.startedAt, hanging, loud));
        call.timedOut(now);
    }

    /** There must be such a call. */
    void writeOffOldest(Kind kind) {
        writeOff(oldest(kind));
    }

    void writeOffAllStartedBy(Kind kind, long time) {
        while (anyStartedBy(kind, time)) {
            writeOffOldest(kind);
        }
    }

    /** Lets every call run on, and ignores its outcome. */
    void abandon() {
        inFlight.values().forEach(calls -> List.copyOf(calls.keySet()).forEach(this::stopAwaiting));
        stuck.forEach(call -> engine.ceiling().free(Ceiling.Place.WRITTEN_OFF));
        stuck.clear();
    }

    int count(Kind kind) {
        return of(kind).size();
    }

    int closes() {
        return count(Kind.CLOSE) + count(Kind.ABORT);
    }

    boolean anyStartedBy(Kind kind, long time) {
        return count(kind) > 0 && oldest(kind).startedAt <= time;
    }

    boolean isOpeningOrProbing(long startedBy) {
        return anyStartedBy(Kind.CREATE, startedBy) || anyStartedBy(Kind.PROBE, startedBy);
    }

    boolean isClosing(long startedBy) {
        return anyStartedBy(Kind.CLOSE, startedBy) || anyStartedBy(Kind.ABORT, startedBy);
    }

    private AdapterCall oldest(Kind kind) {
        return of(kind).keySet().iterator().next();
    }

    /** Counts the calls that have reached an age, and has the pool reconcile when the next one does. */
    int countOlder(Kind kind, long age, long now) {
        int older = 0;
        for (AdapterCall call : of(kind).keySet()) {
            if (now - call.startedAt < age) {
                engine.alarm().setFor(call.startedAt + age, now);
                break;
            }
            older++;
        }
        return older;
    }

    int stuck() {
        return stuck.size();
    }

    long writeOffs() {
        return writeOffs;
    }

    /** The connections that these calls are for. */
    List<ConnectionInfo> describe(long now) {
        return inFlight.values().stream()
                .flatMap(calls -> calls.keySet().stream())
                .map(call -> call.describe(now))
                .toList();
    }
}
