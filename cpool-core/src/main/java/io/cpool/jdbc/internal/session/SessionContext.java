package io.cpool.jdbc.internal.session;

import io.cpool.internal.failover.Failovers;
import io.cpool.jdbc.Pin;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.VariableNames;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the sessions of one factory share: their options, what they have learnt, and the report of their clean-ups. */
public final class SessionContext {
    /** Names the database in the log, so it holds no secret. */
    public final String address;

    /** Masks the secrets that these sessions logged in with. */
    public final UnaryOperator<SQLException> masking;

    public final boolean sharesIdle;

    final JdbcOptions options;
    final Routines routines;
    final Failovers failovers;
    final UndoReport report;
    final VariableNames variables = new VariableNames();
    private final Map<Pin, LongAdder> pins;

    /** The counts of clean-ups go on from those of the earlier context, if the factory's options have changed. */
    public SessionContext(
            JdbcOptions options,
            String address,
            UnaryOperator<SQLException> masking,
            LongSupplier nanoClock,
            @Nullable SessionContext earlier) {
        this.address = address;
        this.masking = masking;
        this.options = options;
        sharesIdle = options.require(JdbcOptions.SHARE_IDLE);
        routines = new Routines(options.require(JdbcOptions.HARMLESS_ROUTINES));
        failovers = new Failovers(nanoClock);
        report = new UndoReport(address, earlier == null ? null : earlier.report);
        pins = earlier == null ? new ConcurrentHashMap<>() : earlier.pins;
    }

    /** Call it before connecting: a failover that is seen meanwhile outdates the new connection too. */
    public Failovers.Primary connecting() {
        routines.forget(); // Somebody may have given a function of their own a built-in's name since.
        return failovers.connecting();
    }

    /** Returns whether there was one to count. */
    public boolean count(@Nullable Pin pin) {
        if (pin != null) {
            pins.computeIfAbsent(pin, unused -> new LongAdder()).increment();
        }
        return pin != null;
    }

    public long pinCount(Pin reason) {
        return pins.getOrDefault(reason, new LongAdder()).sum();
    }

    public long undoCount(Undo kind) {
        return report.count(kind);
    }
}
