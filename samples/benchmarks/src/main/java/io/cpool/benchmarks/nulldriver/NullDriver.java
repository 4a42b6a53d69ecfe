package io.cpool.benchmarks.nulldriver;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC driver that does nothing. The few methods that matter are written here, and {@link Stubs} adds the rest at
 * build time, so every call is a plain call on a plain class.
 */
public final class NullDriver {
    public static final String URL = "jdbc:null:";

    private static final Entry DRIVER = complete(Entry.class);
    private static final NullConnection CONNECTION = complete(NullConnection.class);
    private static final NullStatement STATEMENT = complete(NullStatement.class);
    private static final NullResultSet RESULT_SET = complete(NullResultSet.class);
    private static final NullMetaData META_DATA = complete(NullMetaData.class);

    private NullDriver() {}

    public static void register() throws SQLException {
        DriverManager.registerDriver(DRIVER);
    }

    private static <T> T complete(Class<T> partial) {
        try {
            return Class.forName(partial.getName() + Stubs.SUFFIX)
                    .asSubclass(partial)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** New objects are clones of a constant, which the JIT compiles to a plain allocation. */
    abstract static class Part implements Cloneable {
        private boolean closed;

        final Object fresh() throws SQLException {
            try {
                return clone();
            } catch (CloneNotSupportedException e) {
                throw new SQLException(e);
            }
        }

        public void close() {
            closed = true;
        }

        public boolean isClosed() {
            return closed;
        }
    }

    abstract static class Entry implements Driver {
        @Override
        public boolean acceptsURL(String url) {
            return url.equals(URL);
        }

        @Override
        public @Nullable Connection connect(String url, Properties properties) throws SQLException {
            return acceptsURL(url) ? (Connection) CONNECTION.fresh() : null;
        }
    }

    abstract static class NullConnection extends Part implements Connection {
        @Override
        public boolean isValid(int seconds) {
            return true;
        }

        @Override
        public boolean getAutoCommit() {
            return true;
        }

        @Override
        public int getTransactionIsolation() {
            return TRANSACTION_READ_COMMITTED;
        }

        @Override
        public DatabaseMetaData getMetaData() {
            return META_DATA;
        }

        @Override
        public Statement createStatement() throws SQLException {
            return (Statement) STATEMENT.fresh();
        }

        @Override
        public PreparedStatement prepareStatement(String sql) throws SQLException {
            return (PreparedStatement) STATEMENT.fresh();
        }
    }

    abstract static class NullStatement extends Part implements PreparedStatement {
        @Override
        public ResultSet executeQuery() throws SQLException {
            return (ResultSet) RESULT_SET.fresh();
        }
    }

    abstract static class NullResultSet extends Part implements ResultSet {
        @Override
        public boolean next() {
            return true;
        }
    }

    abstract static class NullMetaData implements DatabaseMetaData {
        @Override
        public String getDatabaseProductName() {
            return "Null";
        }

        @Override
        public String getDriverName() {
            return "Null";
        }

        @Override
        public String getURL() {
            return URL;
        }
    }
}
