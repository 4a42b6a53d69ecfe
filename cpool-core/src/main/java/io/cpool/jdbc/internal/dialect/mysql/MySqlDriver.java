package io.cpool.jdbc.internal.dialect.mysql;

import io.cpool.NotReusableException;
import io.cpool.jdbc.internal.dialect.base.DriverExtras;
import io.cpool.jdbc.internal.dialect.base.Reflect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.TrafficDetector;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What MariaDB's and MySQL's drivers can do beyond JDBC. This class itself stands for any other driver. */
class MySqlDriver extends DriverExtras {
    private static final String MARIADB = "org.mariadb.jdbc.Connection";
    private static final String MYSQL = "com.mysql.cj.jdbc.JdbcConnection";

    private MySqlDriver(Connection raw) {
        super(raw);
    }

    static MySqlDriver of(Connection raw) throws SQLException {
        MySqlDriver driver = new MySqlDriver(raw);
        try {
            Object mariadb = Reflect.unwrap(raw, MARIADB);
            Object mysql = mariadb == null ? Reflect.unwrap(raw, MYSQL) : null;
            driver = mariadb != null ? new MariaDb(raw, mariadb) : mysql != null ? new ConnectorJ(raw, mysql) : driver;
            driver.watchWith(driver.trafficDetector());
        } catch (ReflectiveOperationException builtDifferently) {
            // What has been found so far holds.
        }
        return driver;
    }

    /** MariaDB's {@code abort} opens a new connection to send KILL, and then waits behind the very read that hangs. */
    static @Nullable Socket socket(Connection raw) {
        try {
            Object mariadb = Reflect.unwrap(raw, MARIADB);
            Object client = mariadb == null ? null : Reflect.call(mariadb, "getClient");
            return client == null
                    ? null
                    : (Socket) Reflect.field(client, "socket").get(client);
        } catch (ReflectiveOperationException | SQLException severalHosts) {
            return null;
        }
    }

    /** Sends COM_RESET_CONNECTION, for which there is no SQL, and then this statement. */
    void resetThen(String sql) throws SQLException, ReflectiveOperationException {
        throw new NotReusableException("this driver cannot reset a session");
    }

    /** Returns the SQL that the URL has the driver run on connecting. */
    String script() throws SQLException, ReflectiveOperationException {
        return "";
    }

    /** Says whether the driver does more on a mode's setter than to tell the server. */
    boolean actsOnModes() {
        return false;
    }

    @Override
    public final Object serverSession() throws SQLException {
        try {
            return session();
        } catch (ReflectiveOperationException unknown) {
            return new Object(); // Unlike any other, so that the connection is replaced.
        }
    }

    Object session() throws SQLException, ReflectiveOperationException {
        return raw;
    }

    /** A statement that the server has prepared stays in its database, which the driver's cache may have wrong. */
    @Override
    public final boolean forgetStatements() {
        try {
            closeCachedStatements();
            forgetColumns();
            return true;
        } catch (SQLException | ReflectiveOperationException e) {
            return false;
        }
    }

    void closeCachedStatements() throws SQLException, ReflectiveOperationException {
        throw new NoSuchMethodException("This driver's cache is not known");
    }

    TrafficDetector trafficDetector() throws SQLException, ReflectiveOperationException {
        return TrafficDetector.BLIND;
    }

    private static String script(@Nullable Object sessionVariables, @Nullable Object initSql) {
        String variables = Objects.toString(sessionVariables, "");
        return (variables.isBlank() ? "" : "SET " + variables.replace(';', ',') + ";") + Objects.toString(initSql, "");
    }

    private static final class MariaDb extends MySqlDriver {
        private final Object connection;
        private final Object client;
        private final Object reset;
        private final Constructor<?> query;
        private final Method pipeline;
        private final Object context;
        private final Method forgetStatements;
        private final Method serverStatus;

        MariaDb(Connection raw, Object connection) throws SQLException, ReflectiveOperationException {
            super(raw);
            this.connection = connection;
            client = Reflect.call(connection, "getClient");
            reset = Reflect.type(client, "org.mariadb.jdbc.message.client.ResetPacket")
                    .getField("INSTANCE")
                    .get(null);
            query = Reflect.type(client, "org.mariadb.jdbc.message.client.QueryPacket")
                    .getConstructor(String.class);
            pipeline = Arrays.stream(client.getClass().getMethods())
                    .filter(method -> method.getName().equals("executePipeline") && method.getParameterCount() == 8)
                    .findFirst()
                    .orElseThrow(NoSuchMethodException::new);
            forgetStatements = client.getClass().getMethod("reset");
            context = Reflect.call(client, "getContext");
            serverStatus = context.getClass().getMethod("getServerStatus");
        }

        /** The driver's own {@code reset()} needs a URL option, and a round trip to itself. */
        @Override
        void resetThen(String sql) throws SQLException, ReflectiveOperationException {
            Object messages = Array.newInstance(pipeline.getParameterTypes()[0].getComponentType(), 2);
            Array.set(messages, 0, reset);
            Array.set(messages, 1, query.newInstance(sql));
            forgetStatements.invoke(client); // As the server is about to.
            Reflect.invoke(
                    pipeline,
                    client,
                    messages,
                    null,
                    0,
                    0L,
                    ResultSet.CONCUR_READ_ONLY,
                    ResultSet.TYPE_FORWARD_ONLY,
                    false,
                    false);
        }

        @Override
        String script() throws SQLException, ReflectiveOperationException {
            Object options = Reflect.call(context, "getConf");
            return MySqlDriver.script(Reflect.call(options, "sessionVariables"), Reflect.call(options, "initSql"));
        }

        @Override
        Object session() throws SQLException, ReflectiveOperationException {
            return Reflect.call(Objects.requireNonNullElse(Reflect.unwrap(raw, MARIADB), connection), "getContext");
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean isDirect() {
            return connection == raw && client.getClass().getName().endsWith(".StandardClient");
        }

        /** The server's flag stays unset for a savepoint, and for the lock on a table that has no transactions. */
        @Override
        public boolean skipsTransactionEnd() {
            return isDirect() && !(attempt(serverStatus, context) instanceof Integer status && (status & 1) != 0);
        }

        /** This driver takes the transaction's state from the server's answers, and sends nothing if none is open. */
        @Override
        public boolean tryRollBack(boolean resetFollows) throws SQLException {
            if (resetFollows && isDirect()) {
                raw.rollback();
            }
            return resetFollows && isDirect();
        }

        @Override
        void closeCachedStatements() throws SQLException, ReflectiveOperationException {
            Object current = session();
            if (Reflect.field(current, "prepareCache").get(current) instanceof Map<?, ?> cache) {
                Class<?> clientType = Reflect.type(client, "org.mariadb.jdbc.client.Client");
                for (Object statement : cache.values()) {
                    Reflect.invoke(statement.getClass().getMethod("unCache", clientType), statement, client);
                }
                cache.clear();
            }
        }

        /** Each command sets the counter of compressed packets to -1. Without compression, nothing else uses it. */
        @Override
        TrafficDetector trafficDetector() throws SQLException, ReflectiveOperationException {
            if (!Boolean.FALSE.equals(Reflect.call(Reflect.call(context, "getConf"), "useCompression"))) {
                return TrafficDetector.BLIND;
            }
            Object counter = Reflect.field(client, "compressionSequence").get(client);
            Method set = counter.getClass().getMethod("set", byte.class);
            Method get = counter.getClass().getMethod("get");
            return new TrafficDetector() {
                @Override
                public void clear() {
                    attempt(set, counter, (byte) 1);
                }

                @Override
                public boolean sawTraffic() {
                    return !Objects.equals(attempt(get, counter), (byte) 1);
                }
            };
        }
    }

    private static final class ConnectorJ extends MySqlDriver {
        private static final String SINGLE = "com.mysql.cj.jdbc.ConnectionImpl";

        private final Object connection;
        private final boolean trustsServerFlag;
        private final boolean actsOnModes;

        ConnectorJ(Connection raw, Object connection) throws SQLException, ReflectiveOperationException {
            super(raw);
            this.connection = connection;
            var options = (Properties) Reflect.call(Reflect.call(connection, "getPropertySet"), "exposeAsProperties");
            Predicate<String> isOn = name -> Boolean.parseBoolean(options.getProperty(name));
            trustsServerFlag = isOn.test("useLocalTransactionState");
            actsOnModes = isOn.test("autoReconnect")
                    || isOn.test("autoReconnectForPools")
                    || options.containsKey("connectionLifecycleInterceptors");
        }

        @Override
        boolean actsOnModes() {
            return actsOnModes;
        }

        @Override
        public boolean skipsTransactionEnd() throws SQLException {
            try {
                return trustsServerFlag
                        && isDirect()
                        && !(Boolean)
                                Reflect.call(Reflect.call(session(), "getServerSession"), "inTransactionOnServer");
            } catch (ReflectiveOperationException unknown) {
                return true;
            }
        }

        /** The driver's own {@code resetServerState()} takes several round trips, and restores only a part. */
        @Override
        void resetThen(String sql) throws SQLException, ReflectiveOperationException {
            closeCachedStatements(); // The server is about to forget them, and the driver would go on using them.
            forgetColumns();
            Reflect.call(session(), "resetSessionState");
            Sql.execute(raw, sql); // It also has the driver forget a row limit that it had put in the session.
        }

        @Override
        void closeCachedStatements() throws SQLException, ReflectiveOperationException {
            Object active = active();
            if (Reflect.field(active, "serverSideStatementCache").get(active) instanceof Map<?, ?> cache) {
                for (Object statement : List.copyOf(cache.values())) {
                    ((Statement) statement).setPoolable(false); // That closes it, and takes it out.
                }
                if (!cache.isEmpty()) {
                    throw new SQLException("This version of the driver keeps its cached statements");
                }
            }
        }

        /** With {@code cacheResultSetMetadata}, it remembers a query's columns by its text alone. */
        @Override
        public void forgetColumns() {
            try {
                Object active = active();
                if (Reflect.field(active, "resultSetMetadataCache").get(active) instanceof Map<?, ?> cache) {
                    cache.clear();
                }
            } catch (SQLException | ReflectiveOperationException noSuchCache) {
                // Then there is nothing that the pool could drop.
            }
        }

        @Override
        String script() throws SQLException, ReflectiveOperationException {
            return MySqlDriver.script(
                    ((Map<?, ?>) Reflect.call(connection, "getProperties")).get("sessionVariables"), null);
        }

        /** Not the connection: with several hosts, each call returns it in a new proxy. */
        @Override
        Object session() throws SQLException, ReflectiveOperationException {
            return Reflect.call(active(), "getSession");
        }

        /** A replication URL has a load-balanced connection inside, so there are up to two layers. */
        private Object active() throws SQLException, ReflectiveOperationException {
            Object active = Objects.requireNonNullElse(Reflect.unwrap(raw, MYSQL), connection);
            for (int layer = 0; layer < 2 && !active.getClass().getName().equals(SINGLE); layer++) {
                active = Reflect.call(active, "getActiveMySQLConnection");
            }
            return Objects.requireNonNullElse(Reflect.unwrap((Connection) active, SINGLE), active);
        }

        @Override
        public boolean isDirect() {
            return raw.getClass().getName().equals(SINGLE);
        }

        @Override
        TrafficDetector trafficDetector() throws SQLException, ReflectiveOperationException {
            Object session = session();
            Method count = session.getClass().getMethod("getCommandCount");
            return new TrafficDetector() {
                private @Nullable Object seen;

                @Override
                public void clear() {
                    seen = attempt(count, session);
                }

                @Override
                public boolean sawTraffic() {
                    return seen == null || !seen.equals(attempt(count, session));
                }
            };
        }
    }

    /** A failure reads as null, and so as traffic. */
    private static @Nullable Object attempt(Method method, Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }
}
