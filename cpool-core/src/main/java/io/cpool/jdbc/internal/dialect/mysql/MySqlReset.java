package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.internal.dialect.base.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The full reset of a MySQL or MariaDB session: back to the server's defaults, then one SET that puts a snapshot on top. */
final class MySqlReset {
    private final Connection raw;
    private final MySqlDriver driver;
    private final MySqlSnapshot afterReset;

    /** The SET that follows a reset, once a full comparison has shown that it is enough. */
    private @Nullable String provenSet;

    private boolean resetLosesDatabase;

    MySqlReset(Connection raw, MySqlDriver driver, MySqlSnapshot afterReset) {
        this.raw = raw;
        this.driver = driver;
        this.afterReset = afterReset;
    }

    void run() throws SQLException {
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
            // MySQL reports its roles quoted, MariaDB its one role unquoted.
            Sql.execute(
                    raw,
                    "SET ROLE " + (role.equals("NONE") || role.matches("`.*`@`.*`") ? role : Sql.quote(role, '`')));
            afterReset.useDatabase(raw);
            Sql.execute(raw, checked);
        }
        if (resetLosesDatabase) {
            afterReset.useDatabase(raw);
        }
        if (provenSet == null) {
            provenSet = prove();
        }
    }

    /** Compares every variable, once for each connection, and returns the SET that puts them all back. */
    private String prove() throws SQLException {
        MySqlSnapshot now = new MySqlSnapshot(raw);
        List<String> lost = afterReset.sessionOnlyLostIn(now);
        resetLosesDatabase = !now.databaseCollation.equals(afterReset.databaseCollation);
        if (resetLosesDatabase) {
            afterReset.useDatabase(raw);
        }
        String set = set(lost);
        if (!lost.isEmpty()) {
            Sql.execute(raw, set);
        }

        if (!now.hasSameSettings(afterReset) || !now.identity.equals(afterReset.identity)) {
            throw new NotReusableException("the server did not put every variable back");
        }
        return set;
    }

    private String set(List<String> sessionOnly) {
        List<String> names = new ArrayList<>(afterReset.settingNames());
        names.addAll(sessionOnly);
        names.addAll(afterReset.variableNames());
        return "SET "
                + String.join(
                        ", ",
                        names.stream().distinct().map(afterReset::assignment).toList());
    }
}
