package io.cpool.testing;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.opentest4j.TestAbortedException;

/**
 * A real server on a free loopback port, with password authentication, an administrator and a database named
 * {@code cpool}. It is a container where Docker runs, and otherwise the installed program. With neither, the calling
 * test is skipped, or fails under {@code -Dcpool.test.requireServers=true}.
 *
 * <p>A module that uses it needs Testcontainers and the server's driver on its class path.
 */
public final class TestServer implements AutoCloseable {
    /** The address of every server and proxy. */
    public static final String HOST = "127.0.0.1";

    static final String USER = "cpool";

    private static final Set<String> ADVISED = ConcurrentHashMap.newKeySet();
    static final String PASSWORD = "pw" + UUID.randomUUID().toString().replace("-", "");
    static final String MYSQL_SETUP = """
            CREATE DATABASE IF NOT EXISTS cpool;
            CREATE USER IF NOT EXISTS cpool@'%%' IDENTIFIED BY '%s';
            GRANT ALL ON *.* TO cpool@'%%' WITH GRANT OPTION;
            """.formatted(PASSWORD);

    private static final Map<Kind, TestServer> SHARED = new ConcurrentHashMap<>();
    private static final Set<TestServer> OPEN = ConcurrentHashMap.newKeySet();
    private static final Set<Integer> PORTS_TAKEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(TestServer::destroy)));
    }

    /** The servers on offer. H2 needs nothing installed. */
    public enum Kind {
        POSTGRESQL,
        MARIADB,
        MYSQL,
        REDIS,
        H2
    }

    /** What runs a server. */
    interface Launcher {
        void start() throws Exception;

        void stop() throws Exception;

        /** Stops the server and deletes its data. */
        void destroy() throws Exception;

        boolean isAlive();

        String log();
    }

    private final Kind kind;
    private final int port = freePort();
    private final Launcher launcher;

    private TestServer(Kind kind) {
        this.kind = kind;
        if (kind != Kind.H2 && ContainerLauncher.dockerRuns()) {
            launcher = new ContainerLauncher(kind, port);
        } else if (ProcessLauncher.isInstalled(kind)) {
            launcher = new ProcessLauncher(kind, port);
        } else {
            throw missing("No %s server: start Docker, or %s"
                    .formatted(
                            kind,
                            kind == Kind.MYSQL
                                    ? "put the mysqld of conda-forge's mysql-server on the PATH"
                                    : "run: apt-get install postgresql mariadb-server redis-server"));
        }
    }

    private TestServer(Kind kind, int primaryPort, String options) {
        this.kind = kind;
        String id = kind == Kind.POSTGRESQL ? "" : " --server-id=" + port;
        launcher = new ProcessLauncher(kind, port, primaryPort, options + id);
    }

    /** Returns what fails the calling test, or skips it. */
    static RuntimeException missing(String advice) {
        if (Boolean.getBoolean("cpool.test.requireServers")) {
            return new IllegalStateException(advice);
        }
        if (ADVISED.add(advice)) {
            // Not System.err, which the build sends to a file.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
                    .println("Tests are skipped. " + advice);
        }
        return new TestAbortedException(advice);
    }

    /** Returns the server that all tests in this JVM share. Leave it running, and clean up what you put in it. */
    public static TestServer shared(Kind kind) {
        return SHARED.computeIfAbsent(kind, TestServer::launch);
    }

    /** Starts a server for the caller alone, to stop, restart and close. */
    public static TestServer launch(Kind kind) {
        skipIfUnwanted();
        return open(new TestServer(kind));
    }

    /**
     * Starts a primary, or a server that copies the one on this port, with more options. {@link Cluster} sets replication
     * up. It is always the installed program, never a container.
     */
    static TestServer launchInstalled(Kind kind, int primaryPort, String options) {
        skipIfUnwanted();
        if (!ProcessLauncher.isInstalled(kind)) {
            throw missing("No %s is installed, which the tests of replicas need".formatted(kind));
        }
        return open(new TestServer(kind, primaryPort, options));
    }

    private static void skipIfUnwanted() {
        if (Boolean.getBoolean("cpool.test.noServers")) {
            throw missing("cpool.test.noServers is set");
        }
    }

    private static TestServer open(TestServer server) {
        OPEN.add(server);
        server.start();
        return server;
    }

    public Kind kind() {
        return kind;
    }

    public String host() {
        return HOST;
    }

    /** Returns the port, which a restart keeps. */
    public int port() {
        return port;
    }

    public String user() {
        return kind == Kind.REDIS ? "default" : USER;
    }

    public String password() {
        return PASSWORD;
    }

    /** Returns a plain URL, with no credentials or options, for the server's own driver. */
    public String jdbcUrl() {
        return jdbcUrl(port);
    }

    /** Returns {@link #jdbcUrl()} with another port, such as a proxy's. */
    public String jdbcUrl(int viaPort) {
        String scheme = switch (kind) {
            case POSTGRESQL -> "postgresql";
            case MARIADB -> "mariadb";
            case MYSQL -> "mysql";
            case H2 -> "h2:tcp";
            case REDIS -> throw new IllegalStateException("Redis has no JDBC URL");
        };
        return "jdbc:" + scheme + "://" + HOST + ":" + viaPort + "/cpool";
    }

    /** Returns a MariaDB server's URL for MySQL's driver. */
    public String mysqlUrl() {
        return mysqlUrl(port);
    }

    /** Returns {@link #mysqlUrl()} with another port, such as a proxy's. */
    public String mysqlUrl(int viaPort) {
        if (kind != Kind.MARIADB) {
            throw new IllegalStateException("MySQL's driver cannot talk to " + kind);
        }
        return jdbcUrl(viaPort).replace("jdbc:mariadb:", "jdbc:mysql:");
    }

    /** Opens an unpooled connection as the administrator. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(), USER, PASSWORD);
    }

    /** Runs statements on a connection of their own. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Starts a proxy in front of this server. The caller closes it. */
    public FaultProxy proxy() {
        return new FaultProxy(port);
    }

    /** Has the server end every client's session, as an administrator would. */
    public void killConnections() throws SQLException {
        requirePrivate();
        switch (kind) {
            case POSTGRESQL ->
                execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                        + " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()");
            case MARIADB, MYSQL -> killMariaDbSessions();
            case H2 ->
                execute("SELECT ABORT_SESSION(session_id) FROM information_schema.sessions"
                        + " WHERE session_id <> SESSION_ID()");
            case REDIS -> new JedisFactory(this).killOtherClients();
        }
    }

    /** Starts a stopped server, and waits until it accepts a login. */
    public void start() {
        unchecked(launcher::start);
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        while (true) {
            try {
                logIn();
                return;
            } catch (SQLException | RuntimeException e) {
                if (!launcher.isAlive() || System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException(kind + " did not start:\n" + launcher.log(), e);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        }
    }

    /** Shuts the server down, ending its sessions and keeping its data. */
    public void stop() {
        requirePrivate();
        unchecked(launcher::stop);
    }

    /** Crashes a primary or a replica, keeping its data. */
    public void kill() {
        unchecked(installed()::kill);
    }

    /** Stops a primary or a replica in its tracks, with its sockets open. */
    public void freeze() {
        unchecked(() -> installed().freeze(true));
    }

    public void thaw() {
        unchecked(() -> installed().freeze(false));
    }

    private ProcessLauncher installed() {
        requirePrivate();
        if (!(launcher instanceof ProcessLauncher installed)) {
            throw new IllegalStateException(this + " runs in a container, and takes no signal");
        }
        return installed;
    }

    public void restart() {
        stop();
        start();
    }

    /** Stops the server and deletes its data. The end of the JVM does the same. */
    @Override
    public void close() {
        requirePrivate();
        destroy();
    }

    @Override
    public String toString() {
        return kind + " on port " + port;
    }

    private void destroy() {
        if (OPEN.remove(this)) {
            unchecked(launcher::destroy);
        }
    }

    private void logIn() throws SQLException {
        if (kind == Kind.REDIS) {
            new JedisFactory(this).create().close();
        } else {
            connect().close();
        }
    }

    private void killMariaDbSessions() throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            List<Long> ids = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery(
                    "SELECT id FROM information_schema.processlist WHERE db = 'cpool' AND id <> CONNECTION_ID()")) {
                while (rows.next()) {
                    ids.add(rows.getLong(1));
                }
            }
            for (long id : ids) {
                try {
                    statement.execute("KILL " + id);
                } catch (SQLException e) {
                    if (e.getErrorCode() != 1094) { // the session ended by itself meanwhile
                        throw e;
                    }
                }
            }
        }
    }

    private void requirePrivate() {
        if (SHARED.containsValue(this)) {
            throw new IllegalStateException("Other tests use the shared " + kind + " server; launch a private one");
        }
    }

    /**
     * Picks a port below the range that systems hand to outgoing sockets, so that none of those takes it while the
     * server is down.
     */
    static int freePort() {
        while (true) {
            int port = 10_000 + ThreadLocalRandom.current().nextInt(20_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (PORTS_TAKEN.add(port)) {
                    return socket.getLocalPort();
                }
            } catch (BindException inUse) {
                PORTS_TAKEN.add(port);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private interface Step {
        void run() throws Exception;
    }

    private void unchecked(Step step) {
        try {
            step.run();
        } catch (Exception e) {
            throw new IllegalStateException(this + " failed:\n" + launcher.log(), e);
        }
    }
}
