package io.cpool.jdbc;

import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.handle.Handles;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;

/** Each server with each of its drivers. */
enum Database {
    H2(Kind.H2, "SELECT SESSION_ID()"),
    POSTGRESQL(Kind.POSTGRESQL, "SELECT pg_backend_pid()"),
    MARIADB(Kind.MARIADB, "SELECT CONNECTION_ID()"),
    /** MySQL's driver on a MariaDB server. */
    MYSQL_DRIVER(Kind.MARIADB, "SELECT CONNECTION_ID()"),
    MYSQL(Kind.MYSQL, "SELECT CONNECTION_ID()");

    /** One connection, so that the next borrower gets the same one, and no probe that would hide a fault. */
    static final PoolPolicy ONE = PoolPolicy.builder()
            .maximumPoolSize(1)
            .aliveBypassWindow(Duration.ofMinutes(1))
            .build();

    final Kind kind;
    private final String idQuery;

    Database(Kind kind, String idQuery) {
        this.kind = kind;
        this.idQuery = idQuery;
    }

    TestServer server() {
        return TestServer.shared(kind);
    }

    boolean hasMySqlsDriver() {
        return this == MYSQL_DRIVER || this == MYSQL;
    }

    String url(int port) {
        return this == MYSQL_DRIVER ? server().mysqlUrl(port) : server().jdbcUrl(port);
    }

    JdbcConnectionFactory.Builder factory(int port) {
        return JdbcConnectionFactory.builder(url(port))
                .username(server().user())
                .password(server().password());
    }

    CpoolDataSource dataSource() {
        return dataSource(server().port());
    }

    CpoolDataSource dataSource(FaultProxy proxy) {
        return dataSource(proxy.port());
    }

    CpoolDataSource dataSource(int port) {
        CpoolDataSource source = new CpoolDataSource();
        source.setUrl(url(port));
        source.setUsername(server().user());
        source.setPassword(server().password());
        source.setPolicy(ONE);
        return source;
    }

    /** Returns the server's own id for the session. */
    String id(Connection connection) throws SQLException {
        return query(connection, idQuery);
    }

    String newTable() throws SQLException {
        String name = newName();
        server().execute("CREATE TABLE " + name + " (n INT PRIMARY KEY)");
        return name;
    }

    /** Creates a function and a procedure that set the tenant. Their names are f and p before the one returned. */
    String newTenantRoutines() throws SQLException {
        String name = newName();
        if (this == POSTGRESQL) {
            server().execute(
                            "CREATE FUNCTION f" + name + "(t TEXT) RETURNS TEXT STABLE LANGUAGE sql"
                                    + " AS $$ SELECT set_config('app.tenant', t, false) $$",
                            "CREATE PROCEDURE p" + name + "(t TEXT) LANGUAGE sql AS $$ SELECT f" + name + "(t) $$");
        } else {
            server().execute(
                            "CREATE FUNCTION f" + name
                                    + "(t TEXT) RETURNS INT NO SQL BEGIN SET @tenant = t; RETURN 1; END",
                            "CREATE PROCEDURE p" + name + "(t TEXT) SET @tenant = t");
        }
        return name;
    }

    /** Creates a user with the server's password, who may read the database {@code cpool} and little else. */
    String newUser() throws SQLException {
        String name = newName().substring(0, 16);
        if (this == POSTGRESQL) {
            server().execute("CREATE USER " + name + " PASSWORD '" + server().password() + "'");
        } else {
            server().execute(
                            "CREATE USER " + name + " IDENTIFIED BY '" + server().password() + "'",
                            "GRANT SELECT ON cpool.* TO " + name);
        }
        return name;
    }

    /** Returns the statement that sets the tenant to this SQL value. */
    String setTenant(String value) {
        return (this == POSTGRESQL ? "SET app.tenant = " : "SET @tenant = ") + value;
    }

    /** Returns the tenant, or null. */
    String tenant(Connection connection) throws SQLException {
        return query(
                connection,
                this == POSTGRESQL ? "SELECT NULLIF(current_setting('app.tenant', true), '')" : "SELECT @tenant");
    }

    String nextTenant(CpoolDataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return tenant(connection);
        }
    }

    /** Counts the committed rows. */
    int rows(String table) throws SQLException {
        try (Connection connection = server().connect()) {
            return Integer.parseInt(query(connection, "SELECT COUNT(*) FROM " + table));
        }
    }

    static String newName() {
        return "t" + UUID.randomUUID().toString().replace("-", "");
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    static String query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? rows.getString(1) : null;
        }
    }

    /** Runs statements in a borrow of their own. */
    static void borrowAndRun(CpoolDataSource source, String... statements) throws SQLException {
        try (Connection connection = source.getConnection()) {
            execute(connection, statements);
        }
    }

    static String borrowAndQuery(CpoolDataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return query(connection, sql);
        }
    }

    static long undone(CpoolDataSource source, Undo kind) {
        return ((JdbcConnectionFactory) source.pool().factory()).undoCount(kind);
    }

    /** Returns the driver's connection without the pool's knowing. */
    static Connection raw(Connection handle) {
        return (Connection) Handles.raw(handle);
    }

    static CpoolDataSource dataSource(String url) {
        CpoolDataSource source = new CpoolDataSource();
        source.setUrl(url);
        source.setPolicy(ONE);
        return source;
    }

    /** Pools a DataSource of the user's own, which runs these statements on each new connection. */
    CpoolDataSource setUpBy(String... statements) {
        return new CpoolDataSource(
                FakeDriver.dataSource(() -> {
                    Connection connection = connect("");
                    execute(connection, statements);
                    return connection;
                }),
                ONE);
    }

    /** Opens an unpooled connection with this driver. */
    Connection connect(String options) throws SQLException {
        return DriverManager.getConnection(url(server().port()) + options, server().user(), server().password());
    }

    /** Counts the requests that one more run of the borrow sends, after it has run often enough to be prepared. */
    static long requests(FaultProxy proxy, CpoolDataSource source, Borrow borrow) throws SQLException {
        long before = 0;
        for (int i = 0; i < 30; i++) {
            before = proxy.requests();
            try (Connection connection = source.getConnection()) {
                borrow.run(connection);
            }
        }
        return proxy.requests() - before;
    }

    interface Borrow {
        void run(Connection connection) throws SQLException;
    }

    static long created(CpoolDataSource source) {
        return source.pool().stats().created();
    }
}
