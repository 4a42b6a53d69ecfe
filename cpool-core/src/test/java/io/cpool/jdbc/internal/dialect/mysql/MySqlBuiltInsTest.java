package io.cpool.jdbc.internal.dialect.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MySqlBuiltInsTest {
    /** Gives a stored function each name, and looks whether SQL that the pool takes for harmless reaches it. */
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void noListedNameReachesAStoredFunction(Kind kind) throws Exception {
        String version;
        try (Connection connection = TestServer.shared(kind).connect()) {
            version = connection.getMetaData().getDatabaseProductVersion();
        }
        List<String> reached = new ArrayList<>();
        List<String> names = new ArrayList<>(List.of("control"));
        for (Field list : MySqlBuiltIns.class.getDeclaredFields()) {
            list.setAccessible(true);
            ((Set<?>) list.get(null))
                    .stream()
                            .map(String::valueOf)
                            .filter(name -> MySqlBuiltIns.contains(name, version))
                            .forEach(names::add);
        }
        try (Connection connection = TestServer.shared(kind).connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE built_ins");
            statement.execute("USE built_ins");
            statement.execute("SET sql_mode = ''");
            for (String name : names) {
                statement.execute("CREATE FUNCTION `" + name + "`(n INT) RETURNS TEXT NO SQL RETURN 'stored'");
                if (reaches(statement, name + "(0)")
                        || (!MySqlBuiltIns.needsNoBlank(name) && reaches(statement, name + " (0)"))) {
                    reached.add(name);
                }
            }
            statement.execute("DROP DATABASE built_ins");
        }
        assertThat(names).hasSizeGreaterThan(300);
        assertThat(reached).containsExactly("control");
    }

    private static boolean reaches(Statement statement, String call) {
        try (ResultSet row = statement.executeQuery("SELECT " + call)) {
            return row.next() && "stored".equals(row.getString(1));
        } catch (SQLException notTheStoredOne) {
            return false;
        }
    }
}
