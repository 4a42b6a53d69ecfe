package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.VariableNames;
import java.util.function.LongSupplier;

/** What the sessions of one factory share: their options, what they have learnt, and the report of their clean-ups. */
public final class SessionContext {
    final SessionOptions options;
    final Routines routines;
    final Failovers failovers;
    final UndoReport report;
    final VariableNames variables = new VariableNames();

    /** The address names the database in the log, so it must hold no secret. */
    public SessionContext(SessionOptions options, String address, LongSupplier nanoClock) {
        this.options = options;
        routines = new Routines(options.harmlessRoutines());
        failovers = new Failovers(nanoClock);
        report = new UndoReport(address);
    }

    /** Call it before connecting: a failover that is seen meanwhile outdates the new connection too. */
    public Failovers.Primary connecting() {
        return failovers.connecting();
    }

    public long undoCount(Undo kind) {
        return report.count(kind);
    }
}
