package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Reflect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.TrafficDetector;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.SqlReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Knows how a PostgreSQL session was set up, and chooses the way back: by name where it can, and else by a full reset.
 * {@link PostgreSqlUndo} sends the SQL.
 */
final class PostgreSqlBaseline extends Baseline {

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

    private final PostgreSqlUndo undo;

    /** The settings that have been put back once. Only these may wait, or a refusal would hit the next borrower. */
    private final Set<String> restorable = new HashSet<>(0);

    static Baseline open(Connection raw, Dialect dialect, ConnectionSetUp setUp) throws SQLException {
        PgJdbc driver = PgJdbc.of(raw);
        TrafficDetector traffic = driver == null ? TrafficDetector.BLIND : driver;
        traffic.clear();
        PostgreSqlSnapshot beforeInit;
        try {
            beforeInit = new PostgreSqlSnapshot(raw, setUp.foreignDataSource());
        } catch (SQLException e) {
            Sql.rethrowIfLost(raw, e);
            setUp.init().run(false);
            return dialect.emptyBaseline(raw); // A server that only speaks the protocol.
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
        super(raw, dialect.grammar(), dialect::rollBack);
        this.setUp = setUp;
        this.driver = driver;
        this.traffic = traffic;
        this.beforeInit = beforeInit;
        Effects init = dialect.grammar().read(setUp.initSql());
        // Behind a proxy, this server session may have run the init SQL for another connection.
        unknownSetUp = setUp.foreignDataSource()
                || beforeInit.settingNames().stream()
                        .anyMatch(name -> !ROUTINELY_SET.contains(name)
                                && !init.settings().contains(name));
        repeatsInit = init.leavesMoreThan(Change.LISTENING);
        boolean proxied = driver == null || !beforeInit.pid.equals(driver.backendPid);
        setUp.init().run(false);
        first = setUp.initSql().isEmpty() && !raw.isReadOnly()
                ? beforeInit
                : new PostgreSqlSnapshot(raw, setUp.foreignDataSource() || repeatsInit);
        first.readVariables(raw, init.settings());
        readLearntVariables();
        boolean mayResetQuickly =
                !unknownSetUp && !repeatsInit && first.channels().isEmpty() && first.role.equals("none");
        undo = new PostgreSqlUndo(raw, driver, first, proxied, mayResetQuickly);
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
    public Undo undo(UndoRequest request) throws SQLException {
        boolean known = knows(request.settings());
        if (known && !request.has(Change.ANYTHING | Change.ANY_SETTING | first.objects)) {
            try {
                undo.byName(request);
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
        if (prepared != 0 || request.looksForLocks() || !undo.resetQuickly()) {
            undo.resetFully(request, OBJECTS | prepared, repeatsInit ? beforeInit : first);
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
                setUp.variables().learn(name);
                all = false;
            }
        }
        return all;
    }

    private boolean knows(String name) {
        return !(unknownSetUp || repeatsInit) || !name.contains(".") || first.knowsVariable(name);
    }

    @Override
    public void restoreSettings(Set<String> settings) throws SQLException {
        undo.byName(new UndoRequest(0, settings, false, () -> {}));
    }

    /** No other session can read these, and a SET does not depend on them. */
    @Override
    public boolean canDefer(String setting) {
        return setting.equals(PostgreSqlUndo.SEARCH_PATH) || (setting.contains(".") && restorable.contains(setting));
    }

    @Override
    public String schemaSetting() {
        return PostgreSqlUndo.SEARCH_PATH;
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
        undo.byName(new UndoRequest(Change.LOCKS, Set.of(), true, lockFound));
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
    public boolean isDirect() {
        return driver != null && driver.is(raw);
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
