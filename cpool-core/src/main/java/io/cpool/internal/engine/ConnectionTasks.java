package io.cpool.internal.engine;

import io.cpool.ConnectionInfo;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.AdapterCall.Kind;
import io.cpool.internal.text.Texts;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens, probes and closes connections in the background, and acts on what comes of it. */
final class ConnectionTasks<T> {
    /** Why a connection is probed. */
    enum Purpose {
        /** Somebody needs it. Only this renews the bypass window, or light traffic would prefer each spare in turn. */
        DEMAND,
        KEEPALIVE,
        RECHECK
    }

    /** An abort that follows a silent probe often hangs with it. Recovery cannot wait for that. */
    private static final long ABORT_LIMIT = 250 * Clock.MILLISECOND;

    private static final Set<RetireReason> BROKEN =
            Set.of(RetireReason.DEAD, RetireReason.DROPPED, RetireReason.RESET_FAILED, RetireReason.UNRESPONSIVE);

    private final Engine<T> engine;

    // Guarded by the pool's lock.
    private long lastId;
    private long rotations;
    private long retired;
    private int rechecks;
    private int repeats;

    ConnectionTasks(Engine<T> engine) {
        this.engine = engine;
    }

    void open(long now) {
        engine.calls().start(new Create(++lastId, now), engine.limits().createTimeout);
    }

    /** Disowns the creates in flight and the failures so far, which may be those of an old address or password. */
    void startAfresh() {
        rotations++;
        engine.server().forgetFailure();
    }

    /** Probes a claimed slot. */
    void probe(Slot<T> slot, long now, Purpose purpose) {
        if (purpose == Purpose.RECHECK) {
            rechecks++;
        } else {
            engine.server().doubt();
        }
        engine.housekeeping().idleTime(slot, now); // Fixes it before the probe touches the slot.
        var probe = new Probe(slot, now, purpose);
        repeats += probe.isRepeat ? 1 : 0;
        engine.calls().start(probe, engine.limits().validationTimeout);
    }

    /** How many of the probes in flight are rechecks. */
    int rechecks() {
        return rechecks;
    }

    /** How many of them ask a connection again, because its answer was older than the news of a death. */
    int repeats() {
        return repeats;
    }

    /** Passes a connection that was just opened or probed to the first waiter, and tells those who watch the server. */
    private void answered(Slot<T> slot, long generationAtStart, long now) {
        boolean trusted = engine.table().answered(slot, generationAtStart, now);
        if (trusted) {
            engine.server().answered();
            engine.queue().endStarvation();
            engine.health().serverAnswered();
        }
        engine.rechecks().answered(slot, now);
        engine.dispatcher().dispatchClaimed(slot, now, trusted);
    }

    /** Closes a slot that nobody holds. */
    void retire(Slot<T> slot, RetireReason reason) {
        end(slot, reason, Kind.CLOSE, engine.limits().validationTimeout);
    }

    /** Retires a slot now if it is idle, or else when its borrower or its probe is done with it. */
    void retireWhenFree(Slot<T> slot, RetireReason reason) {
        // Race: mark first. A holder's return then either fails and comes to the lock, or has already made it idle.
        slot.markToRetire(reason);
        if (slot.claim(slot.word())) {
            retire(slot, reason);
        }
    }

    void retireAllWhenFree(RetireReason reason) {
        engine.table().list().forEach(slot -> retireWhenFree(slot, reason));
    }

    /** Aborts a slot that another thread may be using. */
    void abort(Slot<T> slot, RetireReason reason) {
        long limit = engine.limits().validationTimeout;
        end(slot, reason, Kind.ABORT, reason == RetireReason.UNRESPONSIVE ? Math.min(ABORT_LIMIT, limit) : limit);
    }

    private void end(Slot<T> slot, RetireReason reason, Kind how, long limit) {
        if (BROKEN.contains(reason)) { // What broke one may have broken them all.
            engine.server().doubt();
            if (engine.limits().probesOnBorrow) {
                engine.table().suspectAll();
            }
        }
        slot.claimByForce();
        engine.table().remove(slot);
        retired++;
        engine.calls().start(new Close(how, slot, reason), limit);
    }

    long retiredSoFar() {
        return retired;
    }

    private final class Create extends AdapterCall {
        private final long generationAtStart = engine.table().generation();
        private final long rotationsAtStart = rotations;
        private @Nullable T resource;
        private @Nullable CreateFailure failure;

        Create(long id, long now) {
            super(Kind.CREATE, id, now);
        }

        @Override
        ConnectionInfo describe(long now) {
            return new ConnectionInfo(id, ConnectionInfo.State.OPENING, Duration.ofNanos(now - startedAt), 0, null);
        }

        @Override
        void perform() {
            try {
                resource = Objects.requireNonNull(engine.adapter.create(), "the adapter's create returned null");
            } catch (Throwable e) {
                failure = CreateFailure.of(e, engine.adapter);
            }
            engine.events.created(id, engine.clock.now() - startedAt, failure == null ? null : failure.text());
        }

        @Override
        void finished(long now, boolean writtenOff) {
            if (resource != null) {
                add(new Slot<>(id, resource, now, engine.clock.jitter()), writtenOff, now);
            } else if (failure != null && !writtenOff) {
                failed(failure, now);
            }
        }

        private void add(Slot<T> slot, boolean writtenOff, long now) {
            engine.server().createTook(now - startedAt);
            boolean displaced = writtenOff && !engine.ceiling().hasRoom(); // Its place went to another meanwhile.
            engine.table().add(slot);
            if (rotations != rotationsAtStart) {
                retire(slot, RetireReason.ROTATED);
                return;
            }
            if (displaced) {
                slot.markToRetire(RetireReason.SURPLUS);
            }
            engine.server().createSucceeded();
            engine.housekeeping().setLifetime(slot, now);
            answered(slot, generationAtStart, now);
        }

        @Override
        void timedOut(long now) {
            failed(CreateFailure.timedOut("create had not finished", now - startedAt), now);
        }

        private void failed(CreateFailure latest, long now) {
            if (rotations == rotationsAtStart && !engine.isClosed()) {
                engine.server().createFailed(latest, startedAt, now);
                engine.health().createFailed(startedAt);
            }
        }
    }

    private final class Probe extends AdapterCall {
        private final Slot<T> slot;
        private final Purpose purpose;
        private final boolean isRepeat;
        private final long generationAtStart = engine.table().generation();
        private boolean alive;

        Probe(Slot<T> slot, long now, Purpose purpose) {
            super(Kind.PROBE, slot.id(), now);
            this.slot = slot;
            this.purpose = purpose;
            isRepeat = purpose == Purpose.DEMAND && slot.times().answeredTooEarly();
        }

        @Override
        ConnectionInfo describe(long now) {
            return slot.describe(ConnectionInfo.State.PROBING, now, null);
        }

        @Override
        void perform() {
            String problem = "validate returned false";
            try {
                alive = engine.adapter.validate(slot.resource());
            } catch (Throwable e) {
                problem = Texts.describe(e);
            }
            if (!alive && !wasInterrupted()) {
                engine.events.probeFailed(id, problem);
            }
        }

        @Override
        void noLongerAwaited() {
            rechecks -= purpose == Purpose.RECHECK ? 1 : 0;
            repeats -= isRepeat ? 1 : 0;
        }

        @Override
        void finished(long now, boolean writtenOff) {
            if (alive) {
                engine.server().probeTook(now - startedAt);
            }
            if (writtenOff) {
                return; // The connection was aborted.
            }
            if (alive) {
                if (purpose == Purpose.DEMAND) {
                    slot.touch(now);
                }
                answered(slot, generationAtStart, now);
            } else {
                retire(slot, RetireReason.DEAD);
            }
        }

        @Override
        void timedOut(long now) {
            engine.lock.log(() -> engine.events.probeFailed(id, "no answer in time"));
            abort(slot, RetireReason.UNRESPONSIVE);
        }
    }

    private final class Close extends AdapterCall {
        private final Slot<T> slot;
        private final RetireReason reason;

        Close(Kind how, Slot<T> slot, RetireReason reason) {
            super(how, slot.id(), engine.clock.now());
            this.slot = slot;
            this.reason = reason;
        }

        @Override
        ConnectionInfo describe(long now) {
            return slot.describe(ConnectionInfo.State.CLOSING, now, null);
        }

        @Override
        void perform() {
            try {
                engine.events.retired(id, reason, startedAt - slot.times().createdAt(), Slot.borrows(slot.word()));
            } finally {
                callAdapter();
            }
        }

        private void callAdapter() {
            try {
                if (kind == Kind.ABORT) {
                    engine.adapter.abort(slot.resource());
                } else {
                    engine.adapter.close(slot.resource());
                }
            } catch (Throwable e) {
                engine.events.adapterThrew(kind.method, id, e);
            }
        }
    }
}
