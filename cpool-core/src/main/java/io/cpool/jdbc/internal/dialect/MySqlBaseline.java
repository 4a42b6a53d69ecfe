package io.cpool.jdbc.internal.dialect;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Grammar;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a MySQL or MariaDB session back to its baseline: by name where it can, and else by a reset, which goes back to
 * the server's defaults, and one SET that puts the baseline on top.
 */
final class MySqlBaseline extends Baseline {
    private static final String TRACKING = "session_track_state_change";

    /** The server's report leaves out locks, and user variables that were set other than by SET. Only MariaDB lists those. */
    private static final String UNREPORTED =
            "SELECT RELEASE_ALL_LOCKS(), COUNT(variable_value) FROM information_schema.user_variables LIMIT 1";

    private final ConnectionSetUp setUp;
    private final MySqlDriver driver;
    private final TrafficDetector traffic;
    private final MySqlSnapshot first;

    /** What a reset restores. If it is not the first state, the init SQL is run again on top of it. */
    private final MySqlSnapshot afterReset;

    /** Somebody else set the session up, perhaps with variables or tables, which the server does not list. */
    private final boolean unknownSetUp;

    private final boolean repeatsInit;

    /** Drivers can be told to call a database a schema. */
    private final boolean databaseIsSchema;

    /** The SET that follows a reset, once a full comparison has shown that it is enough. */
    private @Nullable String provenSet;

    private boolean resetLosesDatabase;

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
        return new Baseline(raw, dialect);
    }

    private MySqlBaseline(
            Connection raw, Dialect dialect, ConnectionSetUp setUp, Effects init, MySqlSnapshot afterReset)
            throws SQLException {
        super(raw, dialect);
        this.setUp = setUp;
        this.afterReset = afterReset;
        driver = MySqlDriver.of(raw);
        traffic = testedDetector();
        Effects others = scripts(dialect);
        repeatsInit = init.leavesMoreThan(Change.ANY_SETTING);
        afterReset.readVariables(raw, others.settings());
        unknownSetUp = setUp.foreign()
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
            first.readVariables(raw, setUp.variables());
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
        return first.settings.getOrDefault("sql_mode", "").contains("NO_BACKSLASH_ESCAPES")
                ? MySql.WITHOUT_BACKSLASHES
                : MySql.WITH_BACKSLASHES;
    }

    @Override
    public Undo undo(UndoRequest request) throws SQLException {
        boolean known = true;
        for (String name : request.settings()) {
            if (!knows(name)) {
                setUp.learn(name);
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
        reset();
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
        setUp.learn(TRACKING);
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
                afterReset.settings.put(TRACKING, "'ON'");
                provenSet = null;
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
        return !(unknownSetUp || repeatsInit) || !name.startsWith("@") || first.variables.containsKey(name);
    }

    @Override
    public void restoreSettings(Set<String> settings) throws SQLException {
        List<String> assignments = new ArrayList<>();
        for (String name : settings) {
            if (!name.equals(CATALOG) && !name.equals(MySql.DATABASE)) {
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
        if (settings.contains(MySql.DATABASE) || (settings.contains(CATALOG) && first.database == null)) {
            use(first);
        }
    }

    /** In SQL, since a driver that missed a USE would skip its setter. */
    private void use(MySqlSnapshot to) throws SQLException {
        if (to.database != null) {
            Sql.execute(raw, "USE " + Sql.quote(to.database, '`'));
        } else if (!Sql.value(raw, "SELECT DATABASE() LIMIT 1").isEmpty()) {
            throw new NotReusableException(
                    "a session cannot go back to having no database. Name one in the URL or as the catalog");
        }
    }

    private void reset() throws SQLException {
        String set = provenSet != null ? provenSet : set(List.of());
        // A SET fails as a whole, so this check of the role and the database costs no round trip of its own.
        String checked = set + ", autocommit = IF(" + MySqlSnapshot.IDENTITY + " = '" + afterReset.identity
                + "', 'ON', 'moved')";
        try {
            driver.resetThen(checked);
        } catch (ReflectiveOperationException e) {
            throw new NotReusableException("this version of the driver cannot reset a session");
        } catch (SQLException e) {
            if (raw.isClosed() || e.getErrorCode() != 1231) { // Not the refusal of that value.
                throw e;
            }
            Sql.execute(raw, set); // First, since the names below may need the character set.
            String role = Objects.requireNonNullElse(afterReset.role, "NONE");
            // MySQL reports its roles quoted, MariaDB its one role bare.
            Sql.execute(
                    raw,
                    "SET ROLE " + (role.equals("NONE") || role.matches("`.*`@`.*`") ? role : Sql.quote(role, '`')));
            use(afterReset);
            Sql.execute(raw, checked);
        }
        if (resetLosesDatabase) {
            use(afterReset);
        }
        if (provenSet == null) {
            provenSet = prove();
        }
        if (repeatsInit) {
            setUp.init().run(true);
            first.readVariables(raw, setUp.variables());
        }
    }

    /** Compares every variable, once for each connection, and returns the SET that puts them all back. */
    private String prove() throws SQLException {
        MySqlSnapshot now = new MySqlSnapshot(raw);
        List<String> lost = afterReset.sessionOnly.keySet().stream()
                .filter(name -> !Objects.equals(now.sessionOnly.get(name), afterReset.sessionOnly.get(name)))
                .toList();
        resetLosesDatabase = !now.databaseCollation.equals(afterReset.databaseCollation);
        if (resetLosesDatabase) {
            use(afterReset);
        }
        String set = set(lost);
        if (!lost.isEmpty()) {
            Sql.execute(raw, set);
        }

        if (!now.settings.equals(afterReset.settings) || !now.identity.equals(afterReset.identity)) {
            throw new NotReusableException("the server did not put every variable back");
        }
        return set;
    }

    private String set(List<String> sessionOnly) {
        List<String> names = new ArrayList<>(afterReset.settings.keySet());
        names.addAll(sessionOnly);
        names.addAll(afterReset.variables.keySet());
        // Set even if it is the default: MariaDB's driver learns the level only from the server's report of a SET.
        names.add(afterReset.isolationVariable);
        return "SET "
                + String.join(
                        ", ",
                        names.stream().distinct().map(afterReset::assignment).toList());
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

    /** The server lists the functions and packages that this user may call. The LIMIT outranks sql_select_limit. */
    @Override
    public Set<String> usersFunctions(Set<String> functions) throws SQLException {
        List<String> parts = functions.stream()
                .flatMap(name -> Stream.of(name.split("\\.")))
                .distinct()
                .toList();
        Set<String> found = new HashSet<>();
        try (PreparedStatement query = raw.prepareStatement(
                "SELECT routine_name, routine_type FROM information_schema.routines WHERE routine_type IN ('FUNCTION', 'PACKAGE')"
                        + " AND LOWER(routine_name) IN (" + String.join(", ", Collections.nCopies(parts.size(), "?"))
                        + ") LIMIT 100000")) {
            for (int i = 0; i < parts.size(); i++) {
                query.setString(i + 1, parts.get(i));
            }
            query.setMaxRows(0);
            for (ResultSet rows = query.executeQuery(); rows.next(); ) {
                String name = Sql.text(rows, 1).toLowerCase(Locale.ROOT);
                boolean isPackage = Sql.text(rows, 2).equals("PACKAGE");
                functions.stream()
                        .filter(call -> isPackage
                                ? ("." + call).contains("." + name + ".")
                                : Effects.unqualified(call).equals(name))
                        .forEach(found::add);
            }
        }
        return found;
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
                && first.variables.isEmpty()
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
