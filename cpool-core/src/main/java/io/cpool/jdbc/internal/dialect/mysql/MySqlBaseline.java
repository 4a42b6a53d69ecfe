package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.TrafficDetector;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Grammar;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a MySQL or MariaDB session back to its baseline: by name where it can, and else by a {@link MySqlReset}.
 */
final class MySqlBaseline extends Baseline {
    private static final String TRACKING = "session_track_state_change";

    /** The server's report leaves out locks, and user variables that were set other than by SET. Only MariaDB lists those. */
    private static final String UNREPORTED =
            "SELECT RELEASE_ALL_LOCKS(), COUNT(variable_value) FROM information_schema.user_variables LIMIT 1";

    private final ConnectionSetUp setUp;
    private final MySqlDriver driver;
    private final MySqlReset reset;
    private final TrafficDetector traffic;
    private final MySqlSnapshot first;

    /** What a reset restores. If it is not the first state, the init SQL is run again on top of it. */
    private final MySqlSnapshot afterReset;

    /** Somebody else set the session up, perhaps with variables or tables, which the server does not list. */
    private final boolean unknownSetUp;

    private final boolean repeatsInit;

    /** Drivers can be told to call a database a schema. */
    private final boolean databaseIsSchema;

    /** Whether the server reports changes of the session. Null until that is tried. */
    private @Nullable Boolean tracking;

    static Baseline open(Connection raw, Dialect dialect, ConnectionSetUp setUp) throws SQLException {
        Effects init = dialect.grammar().read(setUp.initSql());
        if (!init.leavesMoreThan(Change.ANY_SETTING)) {
            setUp.init().run(false);
        }
        MySqlSnapshot afterReset;
        try {
            afterReset = new MySqlSnapshot(raw);
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            afterReset = null; // A server that only speaks the protocol.
        }
        return afterReset == null
                ? unrecorded(raw, dialect, setUp, init)
                : new MySqlBaseline(raw, dialect, setUp, init, afterReset);
    }

    private static Baseline unrecorded(Connection raw, Dialect dialect, ConnectionSetUp setUp, Effects init)
            throws SQLException {
        if (init.leavesMoreThan(Change.ANY_SETTING)) {
            setUp.init().run(false);
        }
        return dialect.emptyBaseline(raw);
    }

    private MySqlBaseline(
            Connection raw, Dialect dialect, ConnectionSetUp setUp, Effects init, MySqlSnapshot afterReset)
            throws SQLException {
        super(raw, dialect.grammar(), dialect::rollBack);
        this.setUp = setUp;
        this.afterReset = afterReset;
        driver = MySqlDriver.of(raw);
        reset = new MySqlReset(raw, driver, afterReset);
        traffic = testedDetector();
        Effects others = scripts(dialect);
        repeatsInit = init.leavesMoreThan(Change.ANY_SETTING);
        afterReset.readVariables(raw, others.settings());
        unknownSetUp = setUp.foreignDataSource()
                || (others.changes() & Change.SESSION & ~Change.ANY_SETTING) != 0
                || !others.procedures().isEmpty()
                || (!others.functions().isEmpty()
                        && !usersFunctions(others.functions()).isEmpty());
        if (repeatsInit) {
            setUp.init().run(false);
        }
        first = repeatsInit ? new MySqlSnapshot(raw) : afterReset;
        first.readVariables(raw, init.settings());
        if (unknownSetUp || repeatsInit) {
            first.readVariables(raw, setUp.variables().all());
        }
        databaseIsSchema = raw.getSchema() != null;
        trackIfWanted();
    }

    /** Reads what the server and the driver ran on connecting. Neither repeats it after a reset. */
    private Effects scripts(Dialect dialect) throws SQLException {
        try {
            return dialect.grammar().read(afterReset.initConnect + "\n;" + driver.script());
        } catch (ReflectiveOperationException unknown) {
            return dialect.grammar().read("EXECUTE unknown");
        }
    }

    private TrafficDetector testedDetector() throws SQLException {
        try {
            TrafficDetector candidate = driver.trafficDetector();
            candidate.clear();
            Sql.execute(raw, "DO 0");
            return candidate.sawTraffic() ? candidate : TrafficDetector.BLIND;
        } catch (ReflectiveOperationException unknown) {
            return TrafficDetector.BLIND;
        }
    }

    @Override
    public Grammar grammar(boolean prepared) {
        return first.hasBackslashEscapes() ? MySqlReader.WITH_BACKSLASHES : MySqlReader.WITHOUT_BACKSLASHES;
    }

    @Override
    public Undo undo(UndoRequest request) throws SQLException {
        boolean known = true;
        for (String name : request.settings()) {
            if (!knows(name)) {
                setUp.variables().learn(name);
                known = false;
            }
        }
        boolean byName = known
                && !request.has(repeatsInit ? Change.SESSION : Change.SESSION & ~(Change.LOCKS | Change.UNREPORTED));
        boolean looks = byName && request.has(Change.UNREPORTED);
        try {
            if (!looks
                    && (request.has(Change.LOCKS)
                            || (request.has(Change.ANYTHING | Change.UNREPORTED) && request.looksForLocks()))) {
                releaseLocks(request.lockFound());
            }
            if (byName) {
                restoreSettings(request.settings());
                if (!looks || leftNoVariable(request.lockFound())) {
                    return request.changes() == 0 ? Undo.SETTINGS : Undo.OBJECTS;
                }
            }
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e); // Such as a variable that has no global value, or an older server.
        }
        if (unknownSetUp) {
            throw new NotReusableException("a full reset could lose what a DataSource, the URL or init_connect set up."
                    + " Do that in initSql, or name the harmlessRoutines");
        }
        if (request.settings().contains(CATALOG)) {
            restoreSettings(Set.of(CATALOG)); // Through the driver, which keeps a copy.
        }
        reset.run();
        if (repeatsInit) {
            setUp.init().run(true);
            first.readVariables(raw, setUp.variables().all());
        }
        trackIfWanted();
        return Undo.SESSION;
    }

    /** Frees the locks, and says whether the session has no user variable. */
    private boolean leftNoVariable(Runnable lockFound) throws SQLException {
        try (Statement statement = raw.createStatement();
                ResultSet row = statement.executeQuery(UNREPORTED)) {
            row.next();
            if (row.getLong(1) > 0) {
                lockFound.run();
            }
            return row.getLong(2) == 0;
        }
    }

    @Override
    public void expectFunctions() {
        setUp.variables().learn(TRACKING);
    }

    /** With the server's report, a function that changed nothing costs one query in place of a reset. */
    private void trackIfWanted() throws SQLException {
        if (tracking != null || !setUp.variables().contains(TRACKING)) {
            return;
        }
        tracking = false;
        try {
            if (driver.followsServer()
                    && !repeatsInit
                    && Sql.value(raw, "SELECT COUNT(variable_value) FROM information_schema.user_variables LIMIT 1")
                            .equals("0")) {
                Sql.execute(raw, "SET " + TRACKING + " = ON");
                reset.keep(TRACKING, "'ON'");
                Sql.execute(raw, "SET " + afterReset.assignment("time_zone"));
                tracking = driver.reportedChange(); // A proxy may not pass the report on.
            }
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e); // MySQL has no such list.
        }
    }

    /** The report comes after the last row, which has not been read yet if the result streams. */
    @Override
    public boolean reportedNoChange(Statement statement) throws SQLException {
        return Boolean.TRUE.equals(tracking) && statement.getFetchSize() == 0 && !driver.reportedChange();
    }

    private boolean knows(String name) {
        return !(unknownSetUp || repeatsInit) || !name.startsWith("@") || first.knowsVariable(name);
    }

    @Override
    public void restoreSettings(Set<String> settings) throws SQLException {
        List<String> assignments = new ArrayList<>();
        for (String name : settings) {
            if (!name.equals(CATALOG) && !name.equals(MySqlReader.DATABASE)) {
                assignments.add(first.assignment(name));
            }
        }
        if (!assignments.isEmpty()) {
            Sql.execute(raw, "SET " + String.join(", ", assignments));
        }
        if (settings.contains(CATALOG) && first.database != null) {
            if (databaseIsSchema) {
                raw.setSchema(first.database);
            } else {
                raw.setCatalog(first.database);
            }
        }
        if (settings.contains(MySqlReader.DATABASE) || (settings.contains(CATALOG) && first.database == null)) {
            first.useDatabase(raw);
        }
    }

    /** Only the session can read a user variable. Others can see its database in the process list, which does no harm. */
    @Override
    public boolean canDefer(String setting) {
        return setting.equals(CATALOG) ? first.database != null : setting.startsWith("@") && knows(setting);
    }

    @Override
    public @Nullable String schemaSetting() {
        return databaseIsSchema ? CATALOG : null;
    }

    @Override
    public @Nullable String catalogSetting() {
        return databaseIsSchema || first.database == null ? null : CATALOG;
    }

    @Override
    public boolean watchesRoutines() {
        return true;
    }

    @Override
    public Set<String> usersFunctions(Set<String> functions) throws SQLException {
        return MySqlFunctions.usersAmong(functions, raw);
    }

    @Override
    public void rollBack(boolean resetFollows) throws SQLException {
        if (resetFollows && driver.followsServer()) {
            raw.rollback(); // It sends nothing if no transaction is open.
        } else {
            super.rollBack(resetFollows);
        }
    }

    @Override
    public void unlock(Runnable lockFound) throws SQLException {
        Sql.execute(raw, "UNLOCK TABLES");
        releaseLocks(lockFound);
    }

    private void releaseLocks(Runnable lockFound) throws SQLException {
        // One that the init SQL took is no borrower's.
        if (!Sql.value(raw, "SELECT RELEASE_ALL_LOCKS() LIMIT 1").equals("0") && !repeatsInit) {
            lockFound.run();
        }
    }

    @Override
    public boolean wasWritable() {
        return afterReset.writable;
    }

    @Override
    public boolean isDirect() {
        return driver.isDirect();
    }

    @Override
    public Object serverSession() throws SQLException {
        try {
            return driver.serverSession();
        } catch (ReflectiveOperationException unknown) {
            return new Object(); // Unlike any other, so that the connection is replaced.
        }
    }

    /** Another server has other defaults, but no user variables. */
    @Override
    public boolean fitsOtherSessions(UndoRequest request) {
        return request.changes() == 0
                && first.variableNames().isEmpty()
                && request.settings().stream().allMatch(name -> name.startsWith("@") || name.equals(CATALOG));
    }

    @Override
    public TrafficDetector trafficDetector() {
        return traffic;
    }

    @Override
    public boolean undoesUnseenSql() {
        return true;
    }
}
