package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Effects;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Asks a MySQL or MariaDB server which names are users' functions. */
final class MySqlFunctions {
    private MySqlFunctions() {}

    /** The server lists the functions and packages that this user may call. The LIMIT outranks sql_select_limit. */
    static Set<String> usersAmong(Set<String> functions, Connection raw) throws SQLException {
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
}
