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
final class Connections<T> {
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

    private final Engine<T> pool;

    // Guarded by the pool's lock.
    private long lastId;
    private long rotations;
    private long retired;
    private int rechecks;

    Connections(Engine<T> pool) {
        this.pool = pool;
    }

    void open(long now) {
        pool.calls().start(new Create(++lastId, now), pool.limits().createTimeout);
    }

    /** Disowns the creates in flight and the failures so far, which may be those of an old address or password. */
    void startAfresh() {
        rotations++;
        pool.server().forgetFailure();
    }

    /** Probes a claimed slot. */
    void probe(Slot<T> slot, long now, Purpose purpose) {
        if (purpose == Purpose.RECHECK) {
            rechecks++;
        } else {
            pool.server().doubt();
        }
        pool.housekeeping().idleTime(slot, now); // Fixes it before the probe touches the slot.
        pool.calls().start(new Probe(slot, now, purpose), pool.limits().validationTimeout);
    }

    /** How many of the probes in flight are rechecks. */
    int rechecks() {
        return rechecks;
    }

    /** Passes a connection that was just opened or probed to the first waiter, and tells those who watch the server. */
    private void answered(Slot<T> slot, long generationAtStart, long now) {
        boolean trusted = pool.table().answered(slot, generationAtStart, now);
        if (trusted) {
            pool.server().answered();
            pool.queue().endStarvation();
            pool.health().serverAnswered();
        }
        pool.rechecks().answered(slot, now);
        pool.dispatcher().dispatchClaimed(slot, now, trusted);
    }

    /** Closes a slot that nobody holds. */
    void retire(Slot<T> slot, RetireReason reason) {
        end(slot, reason, Kind.CLOSE, pool.limits().validationTimeout);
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
        pool.table().list().forEach(slot -> retireWhenFree(slot, reason));
    }

    /** Aborts a slot that another thread may be using. */
    void abort(Slot<T> slot, RetireReason reason) {
        long limit = pool.limits().validationTimeout;
        end(slot, reason, Kind.ABORT, reason == RetireReason.UNRESPONSIVE ? Math.min(ABORT_LIMIT, limit) : limit);
    }

    private void end(Slot<T> slot, RetireReason reason, Kind how, long limit) {
        if (BROKEN.contains(reason)) { // What broke one may have broken them all.
            pool.server().doubt();
            if (pool.limits().probesOnBorrow) {
                pool.table().suspectAll();
            }
        }
        slot.claimByForce();
        pool.table().remove(slot);
        retired++;
        pool.calls().start(new Close(how, slot, reason), limit);
    }

    long retiredSoFar() {
        return retired;
    }

    private final class Create extends AdapterCall {
        private final long generationAtStart = pool.table().generation();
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
                resource = Objects.requireNonNull(pool.adapter.create(), "the adapter's create returned null");
            } catch (Throwable e) {
                failure = CreateFailure.of(e, pool.adapter);
            }
            pool.events.created(id, pool.clock.now() - startedAt, failure == null ? null : failure.text());
        }

        @Override
        void finished(long now, boolean writtenOff) {
            if (resource != null) {
                add(new Slot<>(id, resource, now, pool.clock.jitter()), writtenOff, now);
            } else if (failure != null && !writtenOff) {
                failed(failure, now);
            }
        }

        private void add(Slot<T> slot, boolean writtenOff, long now) {
            pool.server().createTook(now - startedAt);
            boolean displaced = writtenOff && !pool.ceiling().hasRoom(); // Its place went to another meanwhile.
            pool.table().add(slot);
            if (rotations != rotationsAtStart) {
                retire(slot, RetireReason.ROTATED);
                return;
            }
            if (displaced) {
                slot.markToRetire(RetireReason.SURPLUS);
            }
            pool.server().createSucceeded();
            pool.housekeeping().setLifetime(slot, now);
            answered(slot, generationAtStart, now);
        }

        @Override
        void timedOut(long now) {
            failed(CreateFailure.timedOut("create had not finished", now - startedAt), now);
        }

        private void failed(CreateFailure latest, long now) {
            if (rotations == rotationsAtStart && !pool.isClosed()) {
                pool.server().createFailed(latest, startedAt, now);
                pool.health().createFailed(startedAt);
            }
        }
    }

    private final class Probe extends AdapterCall {
        private final Slot<T> slot;
        private final Purpose purpose;
        private final long generationAtStart = pool.table().generation();
        private boolean alive;

        Probe(Slot<T> slot, long now, Purpose purpose) {
            super(Kind.PROBE, slot.id(), now);
            this.slot = slot;
            this.purpose = purpose;
        }

        @Override
        ConnectionInfo describe(long now) {
            return slot.describe(ConnectionInfo.State.PROBING, now, null);
        }

        @Override
        void perform() {
            String problem = "validate returned false";
            try {
                alive = pool.adapter.validate(slot.resource());
            } catch (Throwable e) {
                problem = Texts.describe(e);
            }
            if (!alive && !wasInterrupted()) {
                pool.events.probeFailed(id, problem);
            }
        }

        @Override
        void noLongerAwaited() {
            rechecks -= purpose == Purpose.RECHECK ? 1 : 0;
        }

        @Override
        void finished(long now, boolean writtenOff) {
            if (alive) {
                pool.server().probeTook(now - startedAt);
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
            pool.lock.log(() -> pool.events.probeFailed(id, "no answer in time"));
            abort(slot, RetireReason.UNRESPONSIVE);
        }
    }

    private final class Close extends AdapterCall {
        private final Slot<T> slot;
        private final RetireReason reason;

        Close(Kind how, Slot<T> slot, RetireReason reason) {
            super(how, slot.id(), pool.clock.now());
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
                pool.events.retired(id, reason, startedAt - slot.times().createdAt(), Slot.borrows(slot.word()));
            } finally {
                callAdapter();
            }
        }

        private void callAdapter() {
            try {
                if (kind == Kind.ABORT) {
                    pool.adapter.abort(slot.resource());
                } else {
                    pool.adapter.close(slot.resource());
                }
            } catch (Throwable e) {
                pool.events.adapterThrew(kind.method, id, e);
            }
        }
    }
}
