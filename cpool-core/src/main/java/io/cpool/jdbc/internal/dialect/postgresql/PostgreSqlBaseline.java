package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.dialect.base.Mode;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows how a PostgreSQL session was set up, and chooses the way back: by name where it can, and else by a full reset.
 * {@link PostgreSqlUndo} sends the SQL.
 */
final class PostgreSqlBaseline extends Baseline {
    private static final int OBJECTS = Change.LOCKS | Change.TEMPORARY | Change.LISTENING | Change.CURSORS;

    /** What the driver, PgBouncer and JDBC's setters set. Any other setting shows that somebody has run a script. */
    private static final Set<String> ROUTINELY_SET = SqlReader.words("""
            application_name client_encoding datestyle default_transaction_isolation default_transaction_read_only
            extra_float_digits intervalstyle search_path standard_conforming_strings timezone""");

    private final ConnectionSetUp setUp;
    private final PostgreSqlSnapshot beforeInit;
    private final PostgreSqlSnapshot first;

    /** Somebody else set the session up. The server does not list custom settings, so some may be unknown. */
    private final boolean unknownSetUp;

    /** The init SQL makes more than named settings, so it is run again after a full reset. */
    private final boolean repeatsInit;

    private final boolean proxied;
    private final PostgreSqlUndo undo;

    /** Only a failure of the init SQL fails the connect. A server that merely speaks the protocol gets no baseline. */
    static Baseline open(Connection raw, Dialect dialect, ConnectionSetUp setUp) throws SQLException {
        DriverExtras driver = PgJdbc.of(raw);
        PostgreSqlSnapshot beforeInit = Sql.attempt(raw, () -> new PostgreSqlSnapshot(raw, setUp.foreignDataSource()));
        driver.expectTraffic();
        setUp.init().run(false);
        Baseline recorded = beforeInit == null
                ? null
                : Sql.attempt(raw, () -> new PostgreSqlBaseline(dialect, driver, setUp, beforeInit));
        return recorded != null
                ? recorded
                : new Baseline(
                        driver, grammar(Sql.attempt(raw, () -> Sql.value(raw, "SHOW standard_conforming_strings"))));
    }

    private static Grammar grammar(@Nullable String standardStrings) {
        return "off".equals(standardStrings) ? PostgreSqlReader.WITH_BACKSLASHES : PostgreSqlReader.STANDARD;
    }

    private PostgreSqlBaseline(
            Dialect dialect, DriverExtras driver, ConnectionSetUp setUp, PostgreSqlSnapshot beforeInit)
            throws SQLException {
        super(driver, dialect.grammar());
        this.setUp = setUp;
        this.beforeInit = beforeInit;
        Effects init = grammar(beforeInit.standardStrings).read(setUp.initSql());
        // Behind a proxy, this server session may have run the init SQL for another connection.
        unknownSetUp = setUp.foreignDataSource()
                || beforeInit.settingNames().stream()
                        .anyMatch(name -> !ROUTINELY_SET.contains(name)
                                && !init.settings().contains(name));
        repeatsInit = dialect.leavesMoreThan(Change.LISTENING, init, raw);
        proxied = !(driver instanceof PgJdbc known && beforeInit.pid.equals(known.backendPid));
        first = setUp.initSql().isEmpty() && !raw.isReadOnly()
                ? beforeInit
                : new PostgreSqlSnapshot(raw, setUp.foreignDataSource() || repeatsInit);
        first.readVariables(raw, init.settings());
        readLearntVariables();
        boolean mayResetQuickly =
                !unknownSetUp && !repeatsInit && first.channels().isEmpty() && first.role.equals("none");
        undo = new PostgreSqlUndo(raw, driver, first, mayResetQuickly);
    }

    private void readLearntVariables() throws SQLException {
        try {
            first.readVariables(raw, setUp.variables().all());
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            // A borrower named one that this user may not read. That must not fail each login.
            setUp.variables().forget();
        }
    }

    @Override
    public Grammar grammar(boolean prepared) {
        return grammar(first.standardStrings);
    }

    @Override
    public Undo undo(UndoRequest request) throws SQLException {
        boolean known = setUp.variables().learnUnknown(request.settings(), this::knows);
        if (known && !request.has(Change.ANYTHING | Change.ANY_SETTING | first.objects)) {
            try {
                undo.byName(request);
                return request.changes() == 0 ? Undo.SETTINGS : Undo.OBJECTS;
            } catch (SQLException e) {
                Sql.rethrowIfLost(raw, e); // Such as a name that does not exist, or that only another role may set.
            }
        }
        if (unknownSetUp || proxied) { // A proxy's script that makes only custom settings leaves no trace.
            throw new NotReusableException("a full reset could lose custom settings that a DataSource or a proxy made."
                    + " Name the harmlessRoutines, or move a DataSource's set-up to initSql. Behind a proxy in transaction"
                    + " mode, set sessionReset to NEVER");
        }
        // Listing prepared statements would cost a function call a fifth of its speed, and functions do not make them.
        int prepared = (request.changes() | first.objects) & Change.PREPARED;
        if (prepared != 0 || !undo.resetQuickly()) {
            undo.resetFully(OBJECTS | prepared, repeatsInit ? beforeInit : first);
        }
        if (repeatsInit) {
            setUp.init().run(true);
            readLearntVariables();
        }
        return Undo.SESSION;
    }

    private boolean knows(String name) {
        return !(unknownSetUp || repeatsInit) || !name.contains(".") || first.knowsVariable(name);
    }

    /** The driver sends the other two with a transaction's first statement. A proxy may lend the session to others. */
    @Override
    public Set<Mode> deferrableModes() {
        return driver.isDirect() && !proxied ? Set.of(Mode.ISOLATION) : Set.of();
    }

    @Override
    public boolean isShareable() {
        return driver.isDirect();
    }

    /** No other session can read these, and a SET does not depend on them. */
    @Override
    public boolean canDefer(String setting) {
        return setting.equals(PostgreSqlUndo.SEARCH_PATH) || (setting.contains(".") && knows(setting));
    }

    /**
     * A custom setting that the server took before can be refused once a borrower has loaded the module that owns its
     * name. As it loads, the module drops any value that it would refuse.
     */
    @Override
    public void restoreDeferred(Set<String> settings) throws SQLException {
        try {
            undo.byName(new UndoRequest(0, settings));
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            for (String name : settings) {
                if (name.equals(PostgreSqlUndo.SEARCH_PATH)) {
                    undo.byName(new UndoRequest(0, Set.of(name)));
                } else {
                    undo.restoreIfAllowed(name);
                }
            }
        }
    }

    /** A temporary table hides a permanent one. */
    @Override
    public int outdatingChanges() {
        return Change.OUTDATES | Change.TEMPORARY;
    }

    @Override
    public boolean holdsLocks() {
        return (first.objects & Change.LOCKS) != 0;
    }

    @Override
    public boolean wasWritable() {
        return beforeInit.writable;
    }

    @Override
    public boolean fitsOtherSessions(UndoRequest request) {
        return !repeatsInit; // A replica would refuse most of it.
    }
}
