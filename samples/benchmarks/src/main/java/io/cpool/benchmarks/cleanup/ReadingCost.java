package io.cpool.benchmarks.cleanup;

import com.sun.management.ThreadMXBean;
import com.zaxxer.hikari.HikariDataSource;
import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** What it costs the pool to read a very long text of SQL, at two lengths, beside HikariCP, which reads none. */
public final class ReadingCost {
    private static final int[] SIZES = {16_000, 160_000};
    private static final int RUNS = 7;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** The part is repeated, with a new number for each {@code #}. */
    private record Script(String label, String start, String part) {
        String text(int size) {
            // The server refuses the first word, so that its own work is no part of the figure.
            return IntStream.range(0, size)
                    .mapToObj(number -> part.replace("#", Integer.toString(number)))
                    .collect(Collectors.joining("", "wrong; " + start, ""));
        }
    }

    private ReadingCost() {}

    /** The argument {@code --publish} updates the manual. */
    public static void main(String[] args) throws SQLException, IOException {
        boolean publish = List.of(args).equals(List.of("--publish"));
        if (args.length > 0 && !publish) {
            System.err.println("usage: run reading [--publish]");
            System.exit(2);
        }
        var table = new Markdown(
                List.of("Server", "The text has", "16,000 on cpool", "On HikariCP", "160,000 on cpool", "On HikariCP"));
        for (Kind kind : List.of(Kind.POSTGRESQL, Kind.MARIADB)) {
            try (TestServer server = TestServer.launch(kind)) {
                measure(server, table);
            }
        }
        System.out.println(table);
        if (publish) {
            String machine = Machine.measuredOn() + "\n";
            Manual.publish("performance.md", Map.of("reading", table + "\n" + machine));
        }
    }

    private static void measure(TestServer server, Markdown table) throws SQLException {
        boolean postgresql = server.kind() == Kind.POSTGRESQL;
        try (var hikari = new HikariDataSource();
                var cpool = new CpoolDataSource()) {
            hikari.setJdbcUrl(server.jdbcUrl());
            hikari.setUsername(server.user());
            hikari.setPassword(server.password());
            cpool.setUrl(server.jdbcUrl());
            cpool.setUsername(server.user());
            cpool.setPassword(server.password());
            for (Script script : List.of(
                    new Script("Different functions", "SELECT 0", ", f#(1)"),
                    new Script(
                            "Different variables",
                            postgresql ? "SELECT 0" : "SET @v = 0",
                            postgresql ? ", set_config('app.v#', '', false)" : ", @v# = 1"),
                    new Script("Rows to insert", "INSERT INTO t VALUES (0, '')", ", (#, 'row #')"))) {
                var cells = new ArrayList<>(List.of(postgresql ? "PostgreSQL" : "MariaDB", script.label));
                for (int size : SIZES) {
                    cells.add(cost(cpool, script.text(size)));
                    cells.add(cost(hikari, script.text(size)));
                }
                table.line(cells);
            }
        }
    }

    /** Returns the medians of one borrow's time and of what its thread allocates, after as many runs to warm up. */
    private static String cost(DataSource source, String sql) throws SQLException {
        long[] nanos = new long[RUNS];
        long[] bytes = new long[RUNS];
        for (int run = 0; run < 2 * RUNS; run++) {
            long start = System.nanoTime();
            long allocated = THREADS.getCurrentThreadAllocatedBytes();
            borrow(source, sql);
            bytes[run % RUNS] = THREADS.getCurrentThreadAllocatedBytes() - allocated;
            nanos[run % RUNS] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        Arrays.sort(bytes);
        return String.format(Locale.ROOT, "%.1f ms, %.1f MB", nanos[RUNS / 2] / 1e6, bytes[RUNS / 2] / 1e6);
    }

    private static void borrow(DataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
            throw new IllegalStateException("The server ran a text that it should have refused");
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).startsWith("42")) {
                throw e;
            }
        }
    }
}
