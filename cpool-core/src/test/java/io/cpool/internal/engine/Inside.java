package io.cpool.internal.engine;

import static io.cpool.fixture.Parts.field;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.internal.concurrent.Lane;
import io.cpool.internal.concurrent.SharedScheduler;
import java.util.List;
import java.util.stream.Stream;

/** Lets the tests of other packages know when an engine is at rest, and stage what no caller can. */
public final class Inside<T> {
    private final Engine<T> engine;

    public Inside(Engine<T> engine) {
        this.engine = engine;
    }

    public static <T> Inside<T> of(ConnectionPool<T> pool) {
        return new Inside<>(field(pool, "engine"));
    }

    public boolean isClosed() {
        return engine.isClosed();
    }

    /** Whether a waiter has been woken, and has yet to run. */
    public boolean hasCompetitor() {
        return engine.lock.read(
                () -> engine.queue().first() != null && engine.queue().first().isWokenToCompete());
    }

    public boolean isAtRestWith(int hangingCalls) {
        return engine.lock.read(() -> {
            int inFlight = Stream.of(AdapterCall.Kind.values())
                    .mapToInt(engine.calls()::count)
                    .sum();
            return inFlight + engine.calls().stuck() <= hangingCalls && !hasCompetitor();
        });
    }

    public boolean hasLoggedAndScheduled() {
        Lane logging = field(engine.lock, "shared.logging");
        Lane scheduling =
                engine.foundation.scheduler instanceof SharedScheduler shared ? field(shared, "lane") : logging;
        return logging.isIdle() && scheduling.isIdle();
    }

    public int reserved() {
        return engine.lock.read(() -> (int) engine.table().list().stream()
                .filter(slot -> Slot.isReserved(slot.word()))
                .count());
    }

    public List<Long> expiries() {
        return engine.lock.read(
                () -> engine.table().list().stream().map(Slot::expiresAt).toList());
    }

    public void lookAtIdleTime(Slot<T> slot) {
        engine.lock.read(() -> engine.housekeeping().idleTime(slot, engine.clock.now()));
    }

    /** Adds a connection without a worker. */
    public void addIdle(T connection) {
        engine.lock.changeWithStackChecked(() -> {
            var slot = new Slot<>(1, connection, 1, 0);
            engine.table().add(slot);
            slot.unclaim();
        });
    }

    public void checkPlaces() {
        engine.lock.read(() -> assertThat(engine.ceiling())
                .as("places taken under the ceiling")
                .extracting("pooled", "reserved", "openingOrClosing", "writtenOff")
                .containsExactly(
                        engine.table().size(),
                        reserved(),
                        engine.calls().count(AdapterCall.Kind.CREATE)
                                + engine.calls().closes(),
                        engine.calls().stuck()));
    }
}
