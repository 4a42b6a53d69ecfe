package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.ConnectionSetUp;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Mode;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Takes a MySQL or MariaDB session back to its baseline: by name where it can, and else by a {@link MySqlReset}.
 */
final class MySqlBaseline extends Baseline {
    private final Dialect dialect;
    private final ConnectionSetUp setUp;
    private final MySqlReset reset;
    private final MySqlSnapshot first;

    /** What a reset restores. If it is not the first state, the init SQL is run again on top of it. */
    private final MySqlSnapshot afterReset;

    /** Somebody else set the session up, perhaps with variables or tables, which the server does not list. */
    private final boolean unknownSetUp;

    private final boolean repeatsInit;
    private final boolean takesModesLate;

    /** Only a failure of the init SQL fails the connect. A server that merely speaks the protocol gets no baseline. */
    static Baseline open(Connection raw, Dialect dialect, ConnectionSetUp setUp) throws SQLException {
        Effects init = dialect.grammar().read(setUp.initSql());
        boolean repeatsInit = dialect.leavesMoreThan(Change.ANY_SETTING, init, raw);
        if (!repeatsInit) {
            setUp.init().run(false);
        }
        MySqlDriver driver = MySqlDriver.of(raw);
        MySqlSnapshot afterReset = Sql.attempt(raw, () -> {
            MySqlSnapshot snapshot = new MySqlSnapshot(raw);
            snapshot.readVariables(raw, scripts(dialect, driver, snapshot).settings());
            return snapshot;
        });
        driver.expectTraffic();
        if (repeatsInit) {
            setUp.init().run(false);
        }
        Baseline recorded = afterReset == null
                ? null
                : Sql.attempt(raw, () -> {
                    MySqlSnapshot first = repeatsInit ? new MySqlSnapshot(raw) : afterReset;
                    first.readVariables(raw, init.settings());
                    return new MySqlBaseline(dialect, driver, setUp, afterReset, first);
                });
        return recorded != null ? recorded : new Baseline(driver, dialect.grammar());
    }

    @SuppressWarnings("ReferenceEquality")
    private MySqlBaseline(
            Dialect dialect, MySqlDriver driver, ConnectionSetUp setUp, MySqlSnapshot afterReset, MySqlSnapshot first)
            throws SQLException {
        super(driver, first.hasBackslashEscapes() ? MySqlReader.WITH_BACKSLASHES : MySqlReader.WITHOUT_BACKSLASHES);
        this.dialect = dialect;
        this.setUp = setUp;
        this.afterReset = afterReset;
        this.first = first;
        reset = new MySqlReset(raw, driver, afterReset);
        repeatsInit = first != afterReset;
        takesModesLate = driver.isDirect() && !driver.actsOnModes();
        unknownSetUp = setUp.foreignDataSource()
                || dialect.leavesMoreThan(Change.ANY_SETTING, scripts(dialect, driver, afterReset), raw);
        if (unknownSetUp || repeatsInit) {
            first.readVariables(raw, setUp.variables().all());
        }
    }

    /** Reads what the server and the driver ran on connecting. Neither repeats it after a reset. */
    private static Effects scripts(Dialect dialect, MySqlDriver driver, MySqlSnapshot snapshot) throws SQLException {
        try {
            return dialect.grammar().read(snapshot.initConnect + "\n;" + driver.script());
        } catch (ReflectiveOperationException unknown) {
            return dialect.grammar().read("EXECUTE unknown");
        }
    }

    @Override
    public Undo undo(UndoRequest request) throws SQLException {
        boolean known = setUp.variables().learnUnknown(request.settings(), this::knows);
        if (known && !request.has(repeatsInit ? Change.SESSION : Change.SESSION & ~Change.LOCKS)) {
            try {
                if (request.has(Change.LOCKS)) {
                    dialect.releaseLocks(raw);
                }
                restoreDeferred(request.settings());
                return request.changes() == 0 ? Undo.SETTINGS : Undo.OBJECTS;
            } catch (SQLException e) {
                Sql.rethrowIfLost(raw, e); // Such as a variable that has no global value, or an older server.
            }
        }
        if (unknownSetUp) {
            throw new NotReusableException("a full reset could lose what a DataSource, the URL or init_connect set up."
                    + " Do that in initSql, or name the harmlessRoutines");
        }
        reset.run();
        if (repeatsInit) {
            setUp.init().run(true);
            first.readVariables(raw, setUp.variables().all());
        }
        return Undo.SESSION;
    }

    private boolean knows(String name) {
        return !(unknownSetUp || repeatsInit) || !name.startsWith("@") || first.knowsVariable(name);
    }

    @Override
    public void restoreDeferred(Set<String> settings) throws SQLException {
        List<String> assignments = settings.stream()
                .filter(name -> !name.equals(MySqlReader.DATABASE))
                .map(first::assignment)
                .toList();
        if (!assignments.isEmpty()) {
            Sql.execute(raw, "SET " + String.join(", ", assignments));
        }
        if (settings.contains(MySqlReader.DATABASE)) {
            first.useDatabase(raw);
        }
    }

    /** Where a commit begins the next transaction, that one would keep its modes into the next borrow. */
    @Override
    public Set<Mode> deferrableModes() {
        return isShareable() ? Set.of(Mode.values()) : Set.of();
    }

    @Override
    public boolean isShareable() {
        return takesModesLate && !first.commitChains;
    }

    /** Only the session can read a user variable. */
    @Override
    public boolean canDefer(String setting) {
        return setting.startsWith("@") && knows(setting);
    }

    @Override
    public boolean holdsLocks() {
        return repeatsInit;
    }

    @Override
    public boolean wasWritable() {
        return afterReset.writable;
    }

    /** Another server has other defaults, but no user variables. */
    @Override
    public boolean fitsOtherSessions(UndoRequest request) {
        return request.changes() == 0
                && first.variableNames().isEmpty()
                && request.settings().stream().allMatch(name -> name.startsWith("@"));
    }
}
