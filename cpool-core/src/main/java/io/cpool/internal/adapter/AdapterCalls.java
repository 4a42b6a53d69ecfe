package io.cpool.internal.adapter;

import io.cpool.ConnectionInfo;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.concurrent.Throttle;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.observe.Events;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.Ceiling.Place;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;

/** The adapter calls in flight: starts them, holds them to their limits, and writes off those that hang. Needs the pool's lock. */
public final class AdapterCalls {
    private final PoolLock lock;
    private final Clock clock;
    private final Ceiling ceiling;
    private final Events events;

    /** The calls of each kind in order of start, each with the timer for its limit. */
    private final Map<CallKind, Map<AdapterCall, Future<?>>> inFlight = new EnumMap<>(CallKind.class);

    /** Written off, and still not returned. */
    private final Set<AdapterCall> stuck = new HashSet<>();

    private final Throttle warnings = new Throttle();
    private long writeOffs;

    public AdapterCalls(PoolLock lock, Clock clock, Ceiling ceiling, Events events) {
        this.lock = lock;
        this.clock = clock;
        this.ceiling = ceiling;
        this.events = events;
        for (CallKind kind : CallKind.values()) {
            inFlight.put(kind, new LinkedHashMap<>());
        }
    }

    private Map<AdapterCall, Future<?>> of(CallKind kind) {
        return Objects.requireNonNull(inFlight.get(kind));
    }

    void start(AdapterCall call, long limit) {
        of(call.kind).put(call, lock.changeAfter(limit, () -> writeOff(call)));
        if (call.kind.takesPlace()) {
            ceiling.take(Place.OPENING_OR_CLOSING);
        }
        Runnable task = () -> {
            try {
                call.run();
            } finally {
                lock.change(() -> finish(call));
            }
        };
        if (call.kind == CallKind.PROBE) { // Behind a wave of connects, a good connection would pass for a silent one.
            lock.firstOnWorker(task);
        } else {
            lock.onWorker(task);
        }
    }

    private void finish(AdapterCall call) {
        // Race: neither in flight nor stuck, the call was abandoned with its pool's other connections.
        if (stopAwaiting(call)) {
            call.finished(clock.now(), false);
        } else if (stuck.remove(call)) {
            ceiling.free(Place.WRITTEN_OFF);
            call.finished(clock.now(), true);
        }
    }

    /** Returns whether the call was in flight. */
    private boolean stopAwaiting(AdapterCall call) {
        Future<?> timer = of(call.kind).remove(call);
        if (timer == null) {
            return false;
        }
        Timers.cancel(timer);
        if (call.kind.takesPlace()) {
            ceiling.free(Place.OPENING_OR_CLOSING);
        }
        call.noLongerAwaited();
        return true;
    }

    private void writeOff(AdapterCall call) {
        if (!stopAwaiting(call)) {
            return; // Race: it finished while the timer waited for the lock.
        }
        long now = clock.now();
        stuck.add(call);
        ceiling.take(Place.WRITTEN_OFF);
        writeOffs++;
        // On a worker, because an interrupt closes the channel that its target is blocked on, and that may block.
        lock.onWorker(call::interrupt);
        int hanging = stuck.size();
        boolean loud = warnings.allows(now);
        lock.log(() -> events.writtenOff(call.kind.method, call.id, now - call.startedAt, hanging, loud));
        call.timedOut(now);
    }

    /** There must be such a call. */
    public void writeOffOldest(CallKind kind) {
        writeOff(oldest(kind));
    }

    public void writeOffAllStartedBy(CallKind kind, long time) {
        while (anyStartedBy(kind, time)) {
            writeOffOldest(kind);
        }
    }

    /** Lets every call run on, and ignores its outcome. */
    public void abandon() {
        for (CallKind kind : CallKind.values()) {
            List.copyOf(of(kind).keySet()).forEach(this::stopAwaiting);
        }
        stuck.forEach(call -> ceiling.free(Place.WRITTEN_OFF));
        stuck.clear();
    }

    public int count(CallKind kind) {
        return of(kind).size();
    }

    public boolean anyStartedBy(CallKind kind, long time) {
        return count(kind) > 0 && oldest(kind).startedAt <= time;
    }

    private AdapterCall oldest(CallKind kind) {
        return of(kind).keySet().iterator().next();
    }

    /** Counts the calls that have reached an age, and sets the alarm for when the next one does. */
    public int countOlder(CallKind kind, long age, long now, Alarm alarm) {
        int older = 0;
        for (AdapterCall call : of(kind).keySet()) {
            if (now - call.startedAt < age) {
                alarm.setFor(call.startedAt + age, now);
                break;
            }
            older++;
        }
        return older;
    }

    public int stuck() {
        return stuck.size();
    }

    public long writeOffs() {
        return writeOffs;
    }

    /** The connections that these calls are for. */
    public List<ConnectionInfo> describe(long now) {
        return inFlight.values().stream()
                .flatMap(calls -> calls.keySet().stream())
                .map(call -> call.describe(now))
                .toList();
    }
}
