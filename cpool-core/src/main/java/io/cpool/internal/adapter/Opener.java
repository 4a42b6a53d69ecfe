package io.cpool.internal.adapter;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionInfo;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.observe.Events;
import io.cpool.internal.slot.Slot;
import io.cpool.internal.slot.SlotTable;
import io.cpool.internal.state.Ceiling;
import io.cpool.internal.state.PoolState;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens connections in the background, and adds them to the pool. Needs the pool's lock. */
public final class Opener<T> {
    private final ConnectionFactory<T> adapter;
    private final AdapterCalls calls;
    private final PoolState state;
    private final Ceiling ceiling;
    private final SlotTable<T> table;
    private final Closer<T> closer;
    private final ServerStatus server;
    private final Backoff backoff;
    private final Supplier<Outcomes<T>> outcomes;
    private final Clock clock;
    private final Events events;

    /** The creates in flight or stuck that are sure to use the current address and password. */
    private final Set<AdapterCall> startedSinceRotation = new HashSet<>();

    private long lastId;

    public Opener(
            ConnectionFactory<T> adapter,
            AdapterCalls calls,
            PoolState state,
            Ceiling ceiling,
            SlotTable<T> table,
            Closer<T> closer,
            ServerStatus server,
            Backoff backoff,
            Supplier<Outcomes<T>> outcomes,
            Clock clock,
            Events events) {
        this.adapter = adapter;
        this.calls = calls;
        this.state = state;
        this.ceiling = ceiling;
        this.table = table;
        this.closer = closer;
        this.server = server;
        this.backoff = backoff;
        this.outcomes = outcomes;
        this.clock = clock;
        this.events = events;
    }

    public void open(long now) {
        Create create = new Create(++lastId, now);
        startedSinceRotation.add(create);
        calls.start(create, state.limits().createTimeout);
    }

    /** Disowns the creates in flight and the failures so far, which may be those of an old address or password. */
    public void startAfresh() {
        startedSinceRotation.clear();
        backoff.forget();
    }

    private final class Create extends AdapterCall {
        private final long generationAtStart = table.generation();
        private @Nullable T resource;
        private @Nullable CreateFailure failure;

        Create(long id, long now) {
            super(CallKind.CREATE, id, now);
        }

        @Override
        ConnectionInfo describe(long now) {
            return new ConnectionInfo(id, ConnectionInfo.State.OPENING, Duration.ofNanos(now - startedAt), 0, null);
        }

        @Override
        void perform() {
            try {
                resource = Objects.requireNonNull(adapter.create(), "the adapter's create returned null");
            } catch (Throwable e) {
                failure = CreateFailure.of(e, adapter);
            }
            events.created(id, clock.now() - startedAt, failure == null ? null : failure.text());
        }

        @Override
        void finished(long now, boolean writtenOff) {
            if (resource != null) {
                add(new Slot<>(id, resource, now, clock.jitter()), writtenOff, now);
            } else if (failure != null && !writtenOff) {
                failed(failure, now);
            }
            startedSinceRotation.remove(this);
        }

        private void add(Slot<T> slot, boolean writtenOff, long now) {
            server.createTook(now - startedAt);
            boolean displaced = writtenOff && !ceiling.hasRoom(); // its place went to another meanwhile
            table.add(slot);
            if (!startedSinceRotation.contains(this)) {
                closer.retire(slot, RetireReason.ROTATED);
                return;
            }
            if (displaced) {
                slot.markToRetire(RetireReason.SURPLUS);
            }
            backoff.succeeded();
            outcomes.get().opened(slot, generationAtStart, now);
        }

        @Override
        void timedOut(long now) {
            String text = "create had not finished after " + (now - startedAt) / Clock.MILLISECOND + " ms";
            failed(new CreateFailure(new TimeoutException(text), text, false, true), now);
        }

        private void failed(CreateFailure latest, long now) {
            if (startedSinceRotation.contains(this) && !state.isClosed()) {
                server.createFailedAfter(now - startedAt);
                backoff.failed(latest, now);
                outcomes.get().createFailed(startedAt);
            }
        }
    }
}
