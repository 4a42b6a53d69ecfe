package io.cpool.jdbc.internal.dialect;

import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.mysql.MySql;
import io.cpool.jdbc.internal.dialect.postgresql.PostgreSql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** The list of dialects, and the questions that go to all of them. */
public final class Dialects {
    private static final Dialect GENERIC = new Generic();
    private static final List<Dialect> ALL =
            List.of(new PostgreSql(), new MySql(), new H2(), new Sqlite(), new SqlServer(), new Oracle(), GENERIC);

    /** Chains can be long (one link per row of a batch) or circular. */
    private static final int MAX_LINKS = 32;

    private Dialects() {}

    public static Dialect of(Connection raw) throws SQLException {
        DatabaseMetaData metaData = raw.getMetaData();
        return ofProduct(metaData == null ? "" : String.valueOf(metaData.getDatabaseProductName()));
    }

    public static Dialect ofProduct(String name) {
        return find(dialect -> dialect.isProduct(name));
    }

    public static Dialect ofDriver(Object driver) {
        return find(dialect -> dialect.isDriver(driver.getClass().getName()));
    }

    private static Dialect find(Predicate<Dialect> test) {
        return ALL.stream().filter(test).findFirst().orElse(GENERIC);
    }

    public static String adaptUrl(String url) {
        String adapted = url;
        for (Dialect dialect : ALL) {
            adapted = dialect.adaptUrl(adapted);
        }
        return adapted;
    }

    public static boolean endsWithLastConnection(String url) {
        return ALL.stream().anyMatch(dialect -> dialect.endsWithLastConnection(url));
    }

    public static boolean isFatal(SQLException error) {
        return any(error, Dialect::isFatal);
    }

    public static boolean isRefusedWrite(SQLException error) {
        return any(error, Dialect::isRefusedWrite);
    }

    public static boolean isRefusedLogin(Throwable failure) {
        return any(failure, Dialect::isRefusedLogin) && !any(failure, Dialect::isPassingRefusal);
    }

    private static boolean any(Throwable first, BiPredicate<Dialect, SQLException> test) {
        Queue<Throwable> links = new ArrayDeque<>(List.of(first));
        for (int i = 0; i < MAX_LINKS && !links.isEmpty(); i++) {
            Throwable link = links.remove();
            Optional.ofNullable(link.getCause()).ifPresent(links::add);
            if (link instanceof SQLException e) {
                if (ALL.stream().anyMatch(dialect -> test.test(dialect, e))) {
                    return true;
                }
                Optional.ofNullable(e.getNextException()).ifPresent(links::add);
            }
        }
        return false;
    }
}
