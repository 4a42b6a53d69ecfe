package io.cpool.jdbc.internal.dialect;

import static io.cpool.jdbc.internal.dialect.PostgreSqlSnapshot.literal;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.SqlReader;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a PostgreSQL session back to its baseline, in one round trip. It never sends {@code DISCARD ALL}, which would
 * drop the driver's prepared statements, and the settings of whoever set the session up.
 */
final class PostgreSqlBaseline extends Baseline {
    private static final String SEARCH_PATH = "search_path";
    private static final int MOST_RESTORABLE = 256;
    private static final int OBJECTS = Change.LOCKS | Change.TEMPORARY | Change.LISTENING | Change.CURSORS;

    /** What the driver, PgBouncer and JDBC's setters set. Any other setting shows that somebody has run a script. */
    private static final Set<String> ROUTINELY_SET = SqlReader.words("""
            application_name client_encoding datestyle default_transaction_isolation default_transaction_read_only
            extra_float_digits intervalstyle search_path standard_conforming_strings timezone""");

    /** An extension's function that is declared free of side effects, as most of PostGIS's are, is taken at its word. */
    private static final String USERS_FUNCTIONS = """
            SELECT pg_catalog.lower(p.proname), 0 FROM pg_catalog.pg_proc p
            WHERE pg_catalog.lower(p.proname) = ANY (%s) AND p.oid >= 16384 AND (p.provolatile = 'v' OR NOT EXISTS (
              SELECT FROM pg_catalog.pg_depend d
              WHERE d.classid = 'pg_catalog.pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e'))""";

    private final ConnectionSetUp setUp;
    private final @Nullable PgJdbc driver;
    private final TrafficDetector traffic;
    private final PostgreSqlSnapshot beforeInit;
    private final PostgreSqlSnapshot first;

    /** Somebody else set the session up. The server does not list custom settings, so some may be unknown. */
    private final boolean unknownSetUp;

    /** The init SQL makes more than named settings, so it is run again after a full reset. */
    private final boolean repeatsInit;

    /** Behind a proxy, the next statement may reach a server session that has not prepared it. */
    private final boolean proxied;

    /** The settings that have been put back once. Only these may wait, or a refusal would hit the next borrower. */
    private final Set<String> restorable = new HashSet<>(0);

    private int planFlushes;

    /** A quick reset has put the search path back, but not yet told the driver. */
    private boolean pathMoved;

    /** Null once it has not been enough, since the same function is likely to be called again. */
    private @Nullable String quickReset;

    static Baseline open(Connection raw, Dialect dialect, ConnectionSetUp setUp) throws SQLException {
        PgJdbc driver = PgJdbc.of(raw);
        TrafficDetector traffic = driver == null ? TrafficDetector.BLIND : driver;
        traffic.clear();
        PostgreSqlSnapshot beforeInit;
        try {
            beforeInit = new PostgreSqlSnapshot(raw, setUp.foreign());
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            setUp.init().run(false);
            return new Baseline(raw, dialect); // A server that only speaks the protocol.
        }
        // That query has shown whether the detector works with this version of the driver.
        return new PostgreSqlBaseline(
                raw, dialect, setUp, driver, traffic.sawTraffic() ? traffic : TrafficDetector.BLIND, beforeInit);
    }

    private PostgreSqlBaseline(
            Connection raw,
            Dialect dialect,
            ConnectionSetUp setUp,
            @Nullable PgJdbc driver,
            TrafficDetector traffic,
            PostgreSqlSnapshot beforeInit)
            throws SQLException {
        super(raw, dialect);
        this.setUp = setUp;
        this.driver = driver;
        this.traffic = traffic;
        this.beforeInit = beforeInit;
        Effects init = dialect.grammar().read(setUp.initSql());
        // Behind a proxy, this server session may have run the init SQL for another connection.
        unknownSetUp = setUp.foreign()
                || beforeInit.settings.keySet().stream()
                        .anyMatch(name -> !ROUTINELY_SET.contains(name)
                                && !init.settings().contains(name));
        repeatsInit = init.leavesMoreThan(Change.LISTENING);
        proxied = driver == null || !beforeInit.pid.equals(driver.backendPid);
        setUp.init().run(false);
        first = setUp.initSql().isEmpty() && !raw.isReadOnly()
                ? beforeInit
                : new PostgreSqlSnapshot(raw, setUp.foreign() || repeatsInit);
        first.readVariables(raw, init.settings());
        readLearntVariables();
        quickReset = unknownSetUp || repeatsInit || !first.channels.isEmpty() || !first.role.equals("none")
                ? null
                : quickReset(first);
    }

    private void readLearntVariables() throws SQLException {
        try {
            first.readVariables(raw, setUp.variables());
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            setUp.variables()
                    .clear(); // A borrower named one that this user may not read. That must not fail each login.
        }
    }

    private static String quickReset(PostgreSqlSnapshot to) {
        StringBuilder sql = new StringBuilder(
                "SELECT pg_catalog.current_setting('search_path'), pg_catalog.current_setting('role'), session_user,"
                        + " pg_catalog.pg_advisory_unlock_all(); RESET ALL; CLOSE ALL; UNLISTEN *; DISCARD TEMP");
        for (String name : everySetting(to)) {
            if (name.equals("application_name")) { // The driver sets it on every connection, and a SET is cheapest.
                sql.append("; SET application_name = ").append(literal(to.value(name)));
            } else if (!name.equals("role")) {
                sql.append("; SELECT ").append(set(name, to));
            }
        }
        return sql.toString();
    }

    /** Resets all but the role and the driver's plans, which is about a tenth faster. Returns whether that was enough. */
    private boolean resetQuickly() throws SQLException {
        String sql = quickReset;
        if (sql == null) {
            return false;
        }
        quickReset = null;
        try (Statement statement = proxied ? raw.createStatement() : raw.prepareStatement(sql)) {
            boolean unused = proxied ? statement.execute(sql) : ((PreparedStatement) statement).execute();
            ResultSet before = statement.getResultSet();
            before.next();
            pathMoved = !first.searchPath.equals(before.getString(1));
            if (pathMoved || !first.role.equals(before.getString(2)) || !first.user.equals(before.getString(3))) {
                return false;
            }
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e); // The borrower's role may lack the right to a setting.
            return false;
        }
        dropNotifications();
        quickReset = sql;
        return true;
    }

    private void dropNotifications() throws SQLException {
        if (isDirect() && driver != null) {
            driver.dropNotifications();
        } else {
            PgJdbc.dropNotifications(raw);
        }
    }

    @Override
    public Undo undo(UndoRequest request) throws SQLException {
        boolean known = knows(request.settings());
        if (known && !request.has(Change.ANYTHING | Change.ANY_SETTING | first.objects)) {
            try {
                run(request, request.changes(), first, false);
                if (restorable.size() < MOST_RESTORABLE) {
                    restorable.addAll(request.settings());
                }
                return request.changes() == 0 ? Undo.SETTINGS : Undo.OBJECTS;
            } catch (SQLException e) {
                Sql.rethrowIfLost(raw, e); // Such as a name that does not exist, or that only another role may set.
            }
        }
        if (unknownSetUp) {
            throw new NotReusableException("a full reset could lose custom settings that a DataSource or a proxy made."
                    + " Make them in initSql, or name the harmlessRoutines");
        }
        // Listing prepared statements would cost a function call a fifth of its speed, and functions do not make them.
        int prepared = (request.changes() | first.objects) & Change.PREPARED;
        if (prepared != 0 || request.looksForLocks() || !resetQuickly()) {
            run(request, OBJECTS | prepared, repeatsInit ? beforeInit : first, true);
        }
        if (repeatsInit) {
            setUp.init().run(true);
            readLearntVariables();
        }
        return Undo.SESSION;
    }

    /** Says whether the first values of these settings are known, and sees to it that they will be next time. */
    private boolean knows(Set<String> settings) {
        boolean all = true;
        for (String name : settings) {
            if (!knows(name)) {
                setUp.learn(name);
                all = false;
            }
        }
        return all;
    }

    private boolean knows(String name) {
        return !(unknownSetUp || repeatsInit) || !name.contains(".") || first.variables.containsKey(name);
    }

    @Override
    public void restoreSettings(Set<String> settings) throws SQLException {
        run(new UndoRequest(0, settings, false, () -> {}), 0, first, false);
    }

    /** Sends it all as one implicit transaction, so that it takes effect whole or not at all. */
    private void run(UndoRequest request, int objects, PostgreSqlSnapshot to, boolean allSettings) throws SQLException {
        List<String> sql = new ArrayList<>();
        List<String> look = new ArrayList<>();
        if (allSettings) {
            look.add("pg_catalog.current_setting('search_path') AS path");
        }
        if ((objects & Change.PREPARED) != 0) {
            look.add("ARRAY(SELECT name FROM pg_catalog.pg_prepared_statement() WHERE from_sql) AS prepared");
        }
        if ((objects & Change.LOCKS) != 0) {
            if (request.looksForLocks()) {
                look.add("EXISTS (SELECT FROM pg_catalog.pg_locks WHERE locktype = 'advisory'"
                        + " AND pid = pg_catalog.pg_backend_pid()) AS locked");
            }
            look.add("pg_catalog.pg_advisory_unlock_all()");
        }
        if (!look.isEmpty()) {
            sql.add("SELECT " + String.join(", ", look));
        }
        if (allSettings) {
            sql.addAll(List.of("SET SESSION AUTHORIZATION DEFAULT", "RESET ALL"));
        }
        if ((objects & Change.CURSORS) != 0) {
            sql.add("CLOSE ALL");
        }
        if ((objects & Change.TEMPORARY) != 0) {
            sql.add("DISCARD TEMP");
        }
        if ((objects & Change.LISTENING) != 0) {
            sql.add("UNLISTEN *");
            first.channels.forEach(channel -> sql.add("LISTEN " + Sql.quote(channel, '"')));
        }
        Collection<String> names = allSettings ? everySetting(to) : roleFirst(request.settings());
        if (!names.isEmpty()) {
            sql.add("SELECT "
                    + String.join(
                            ", ", names.stream().map(name -> set(name, to)).toList()));
        }
        if (!allSettings && names.contains(SEARCH_PATH)) {
            sql.add(flushPlans());
        }
        Map<String, Object> answers = send(String.join("; ", sql), allSettings && !proxied);

        for (String name : names) {
            if (to.value(name) != null && !Objects.equals(to.value(name), answers.get(label(name)))) {
                throw new NotReusableException("the server did not put " + name + " back");
            }
        }
        if (Boolean.TRUE.equals(answers.get("locked")) && (first.objects & Change.LOCKS) == 0) {
            request.lockFound().run();
        }
        List<String> more = new ArrayList<>();
        if (answers.get("prepared") instanceof Array prepared) {
            for (Object name : (Object[]) prepared.getArray()) {
                more.add("DEALLOCATE " + Sql.quote(name.toString(), '"'));
            }
        }
        if (pathMoved || (allSettings && !first.searchPath.equals(answers.get("path")))) {
            pathMoved = false;
            more.add(flushPlans());
        }
        if (!more.isEmpty()) {
            Sql.execute(raw, String.join("; ", more));
        }
        if ((objects & Change.LISTENING) != 0 && first.channels.isEmpty()) {
            dropNotifications();
        }
    }

    /** The role comes last, as it may lack the right to set the others. */
    private static Collection<String> everySetting(PostgreSqlSnapshot to) {
        Set<String> names = new LinkedHashSet<>(to.settings.keySet());
        to.variables.keySet().stream().filter(name -> to.value(name) != null).forEach(names::add);
        names.add("role");
        return names;
    }

    /** The borrower's role may lack the right to set the others. */
    private static Collection<String> roleFirst(Set<String> settings) {
        Set<String> names = new LinkedHashSet<>(settings.contains("role") ? Set.of("role") : Set.of());
        names.addAll(settings);
        return names;
    }

    private static String set(String name, PostgreSqlSnapshot to) {
        return "pg_catalog.set_config(" + literal(name) + ", " + literal(to.value(name)) + ", false) AS "
                + Sql.quote(label(name), '"');
    }

    /** The server cuts a label at 63 bytes. */
    private static String label(String name) {
        return name.length() < 50 ? "=" + name : "=" + name.hashCode();
    }

    /**
     * A prepared statement fails if another path gives it other columns. The driver prepares anew after a SET that
     * names the path, unless its text is that of the last such SET.
     */
    private String flushPlans() {
        return "SET search_path FROM CURRENT /* " + (planFlushes++ & 1) + " */";
    }

    /** Returns the values of all results, by their labels. */
    private Map<String, Object> send(String sql, boolean prepare) throws SQLException {
        Map<String, Object> answers = new HashMap<>();
        try (Statement statement = prepare ? raw.prepareStatement(sql) : raw.createStatement()) {
            boolean rows = prepare ? ((PreparedStatement) statement).execute() : statement.execute(sql);
            for (; rows || statement.getUpdateCount() != -1; rows = statement.getMoreResults()) {
                ResultSet row = statement.getResultSet();
                if (row != null && row.next()) {
                    for (int i = row.getMetaData().getColumnCount(); i > 0; i--) {
                        String label = row.getMetaData().getColumnLabel(i);
                        if (!label.startsWith("pg_")) {
                            answers.put(label, row.getObject(i));
                        }
                    }
                }
            }
        }
        return answers;
    }

    /** No other session can read these, and a SET does not depend on them. */
    @Override
    public boolean canDefer(String setting) {
        return setting.equals(SEARCH_PATH) || (setting.contains(".") && restorable.contains(setting));
    }

    @Override
    public String schemaSetting() {
        return SEARCH_PATH;
    }

    @Override
    public boolean watchesRoutines() {
        return true;
    }

    @Override
    public Set<String> usersFunctions(Set<String> functions) throws SQLException {
        List<String> names = functions.stream().map(Effects::unqualified).toList();
        Map<String, String> found = Sql.pairs(raw, USERS_FUNCTIONS.formatted(PostgreSqlSnapshot.array(names)));
        return functions.stream()
                .filter(name -> found.containsKey(Effects.unqualified(name)))
                .collect(Collectors.toSet());
    }

    /** The driver sends nothing if it knows that no transaction is open. */
    @Override
    public void rollBack(boolean resetFollows) throws SQLException {
        if (driver != null && driver.isCopying()) {
            throw new NotReusableException("a COPY was left unfinished");
        }
        if (!isDirect() || inTransaction()) {
            super.rollBack(resetFollows);
        }
    }

    @Override
    public void unlock(Runnable lockFound) throws SQLException {
        run(new UndoRequest(Change.LOCKS, Set.of(), true, lockFound), Change.LOCKS, first, false);
    }

    @Override
    public boolean inTransaction() {
        return driver != null && driver.inTransaction();
    }

    @Override
    public boolean wasWritable() {
        return beforeInit.writable;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean isDirect() {
        return driver != null && driver.connection == raw;
    }

    @Override
    public Object serverSession() throws SQLException {
        return Objects.requireNonNullElse(Reflect.unwrap(raw, PgJdbc.CONNECTION), raw);
    }

    @Override
    public boolean fitsOtherSessions(UndoRequest request) {
        return !repeatsInit; // A replica would refuse most of it.
    }

    @Override
    public TrafficDetector trafficDetector() {
        return traffic;
    }

    @Override
    public boolean undoesUnseenSql() {
        return true;
    }

    @Override
    public void restoreDriverOptions() throws SQLException {
        if (driver != null) {
            driver.restoreOptions();
        }
    }
}
