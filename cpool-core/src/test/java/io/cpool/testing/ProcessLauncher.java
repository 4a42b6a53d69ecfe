package io.cpool.testing;

import static io.cpool.testing.TestServer.HOST;
import static io.cpool.testing.TestServer.PASSWORD;
import static io.cpool.testing.TestServer.USER;

import io.cpool.testing.TestServer.Kind;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs an installed server program on a temporary data folder. */
final class ProcessLauncher implements TestServer.Launcher {
    /** Signals the server when its standard input closes, so that it ends even if this JVM is killed. */
    static final String WATCHDOG = "exec 3<&0; (read _ <&3; kill -$0 $$) & exec \"$@\"";

    private static Path emptyMySql;

    private final Kind kind;
    private final int port;
    private final Path dir;
    /** PostgreSQL and MariaDB refuse to run as root. */
    private final boolean dropRoot;

    /** The port of the server that this one replicates, or 0. */
    private final int primaryPort;

    /** More options for the server, each after a blank. */
    private final String options;

    private volatile Process process;
    private volatile boolean frozen;

    ProcessLauncher(Kind kind, int port) {
        this(kind, port, 0, "");
    }

    ProcessLauncher(Kind kind, int port, int primaryPort, String options) {
        this.options = options;
        this.primaryPort = primaryPort;
        this.kind = kind;
        this.port = port;
        dropRoot = (kind == Kind.POSTGRESQL || kind == Kind.MARIADB) && "root".equals(System.getProperty("user.name"));
        try {
            dir = Files.createTempDirectory("cpool-server-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isInstalled(Kind kind) {
        return switch (kind) {
            case POSTGRESQL -> find("initdb").isPresent() && find("postgres").isPresent();
            case MARIADB ->
                find("mariadb-install-db").isPresent() && find("mariadbd").isPresent();
            case MYSQL -> find("mysqld").isPresent();
            case REDIS -> find("redis-server").isPresent();
            case H2 -> true;
        };
    }

    @Override
    public void start() throws Exception {
        if (process == null) {
            createData();
        }
        List<String> command = new ArrayList<>();
        if (kind != Kind.H2) {
            // To PostgreSQL, TERM means waiting for the clients to leave.
            command.addAll(List.of("sh", "-c", WATCHDOG, kind == Kind.POSTGRESQL ? "INT" : "TERM"));
        }
        command.addAll(serverCommand());
        Stream.of(options.split(" ")).filter(option -> !option.isEmpty()).forEach(command::add);
        process = spawn(command);
    }

    @Override
    public void stop() throws Exception {
        if (process == null) {
            return;
        }
        if (frozen && process.isAlive()) {
            freeze(false);
        }
        process.getOutputStream().close();
        if (!process.waitFor(30, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
        }
    }

    /** Stops or continues the server and its sessions, whose sockets stay open. */
    void freeze(boolean stopped) throws Exception {
        frozen = stopped;
        String name = stopped ? "STOP" : "CONT";
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -" + name + " \"$@\"", "sh"));
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .forEach(each -> command.add(String.valueOf(each.pid())));
        new ProcessBuilder(command).start().waitFor();
    }

    /** Ends the server and its sessions with no word to the clients, as a crash does. */
    void kill() throws Exception {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.waitFor();
        // PostgreSQL would take a dead process that nobody has reaped for a running server.
        Files.deleteIfExists(dir.resolve("data/postmaster.pid"));
    }

    @Override
    public void destroy() throws Exception {
        stop();
        try (Stream<Path> files = Files.walk(dir)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    @Override
    public boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public String log() {
        try {
            return Files.readString(dir.resolve("log"));
        } catch (IOException e) {
            return "(no log: " + e + ")";
        }
    }

    private void createData() throws Exception {
        if (dropRoot) {
            Files.setOwner(
                    dir, dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        if (primaryPort != 0 && kind == Kind.POSTGRESQL) {
            write("pgpass", "*:*:*:*:" + PASSWORD);
            Files.setPosixFilePermissions(dir.resolve("pgpass"), PosixFilePermissions.fromString("rw-------"));
            run(command(
                    "pg_basebackup",
                    "-D data -R -N -w -c fast -d postgresql://%s@%s:%s/?passfile=%s/pgpass"
                            .formatted(USER, HOST, primaryPort, dir)));
            return;
        }
        switch (kind) {
            case POSTGRESQL -> {
                write("password", PASSWORD);
                run(command("initdb", "-D data -A scram-sha-256 --pwfile=password -E UTF8 --locale=C -N -U " + USER));
                Files.writeString(
                        dir.resolve("data/postgresql.conf"), "max_connections = 1000\n", StandardOpenOption.APPEND);
                Process single = spawn(command("postgres", "--single -F -D data postgres"));
                try (var input = single.outputWriter()) {
                    input.write("CREATE DATABASE cpool\n");
                }
                awaitSuccess(single);
            }
            case MARIADB -> {
                write("setup.sql", TestServer.MYSQL_SETUP);
                run(command("mariadb-install-db", mariaDbOptions() + " --skip-test-db"));
            }
            case MYSQL -> {
                write("setup.sql", TestServer.MYSQL_SETUP);
                copy(emptyMySql(), dir.resolve("data"));
            }
            case REDIS -> write("redis.conf", "save \"\"\nrequirepass " + PASSWORD + "\n");
            case H2 -> write("password", PASSWORD);
        }
    }

    /** Making MySQL's data folder takes many seconds, so all servers start from copies of one. */
    private static synchronized Path emptyMySql() throws Exception {
        if (emptyMySql == null) {
            var template = new ProcessLauncher(Kind.MYSQL, 0);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    template.destroy();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }));
            template.run(command("mysqld", template.mySqlOptions() + " --initialize-insecure"));
            Files.delete(template.dir.resolve("data/auto.cnf")); // So that each gets an id of its own.
            emptyMySql = template.dir.resolve("data");
        }
        return emptyMySql;
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private List<String> serverCommand() throws Exception {
        return switch (kind) {
            case POSTGRESQL ->
                command("postgres", "-D data -F -B 32MB -c unix_socket_directories= -h %s -p %s".formatted(HOST, port));
            case MARIADB ->
                command(
                        "mariadbd",
                        mariaDbOptions()
                                + " --socket=socket --pid-file=pid --max-connections=1000"
                                + " --init-file=%s/setup.sql --bind-address=%s --port=%s".formatted(dir, HOST, port));
            case MYSQL ->
                command(
                        "mysqld",
                        mySqlOptions() + " --socket=socket --pid-file=pid --mysqlx=OFF"
                                + " --init-file=%s/setup.sql --bind-address=%s --port=%s".formatted(dir, HOST, port));
            case REDIS -> command("redis-server", "redis.conf --bind %s --port %s".formatted(HOST, port));
            case H2 ->
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dh2.bindAddress=" + HOST,
                        "-Dh2.delayWrongPasswordMin=0", // one test's wrong password would delay every test's logins
                        "-cp",
                        origin(Class.forName("org.h2.Driver")) + File.pathSeparator + origin(H2Main.class),
                        H2Main.class.getName(),
                        String.valueOf(port));
        };
    }

    private String mariaDbOptions() {
        return "--no-defaults --datadir=%s/data --tmpdir=%s --skip-name-resolve".formatted(dir, dir)
                + " --innodb-log-file-size=8M --innodb-buffer-pool-size=32M --innodb-flush-log-at-trx-commit=0";
    }

    private String mySqlOptions() {
        return "--no-defaults --datadir=%s/data --tmpdir=%s --user=%s"
                        .formatted(dir, dir, System.getProperty("user.name"))
                + " --innodb-flush-log-at-trx-commit=0 --sync-binlog=0";
    }

    private void write(String name, String text) throws IOException {
        Files.setOwner(Files.writeString(dir.resolve(name), text), Files.getOwner(dir));
    }

    private void run(List<String> command) throws Exception {
        awaitSuccess(spawn(command));
    }

    private Process spawn(List<String> command) throws IOException {
        List<String> line = new ArrayList<>(dropRoot ? command("runuser", "-u nobody --") : List.of());
        line.addAll(command);
        return new ProcessBuilder(line)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(dir.resolve("log").toFile()))
                .start();
    }

    private static void awaitSuccess(Process process) throws Exception {
        if (process.waitFor() != 0) {
            throw new IOException("Setting up the data folder ended with status " + process.exitValue());
        }
    }

    private static String origin(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    private static List<String> command(String program, String arguments) {
        return Stream.concat(Stream.of(find(program).orElseThrow().toString()), Stream.of(arguments.split(" ")))
                .toList();
    }

    /** Looks on the PATH, then where Debian keeps server programs. */
    static Optional<Path> find(String program) {
        List<String> folders = new ArrayList<>(List.of(System.getenv("PATH").split(File.pathSeparator)));
        folders.addAll(List.of("/usr/sbin", "/sbin"));
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        if (versions != null) {
            Stream.of(versions).sorted(Comparator.reverseOrder()).forEach(version -> folders.add(version + "/bin"));
        }
        return folders.stream()
                .map(folder -> Path.of(folder, program).toAbsolutePath())
                .filter(Files::isExecutable)
                // MariaDB installs a link under MySQL's name.
                .filter(path -> !program.equals("mysqld") || Files.notExists(path.resolveSibling("mariadbd")))
                .findFirst();
    }
}
