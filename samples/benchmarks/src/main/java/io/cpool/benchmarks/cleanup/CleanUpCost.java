package io.cpool.benchmarks.cleanup;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.Window;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.SessionReset;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.postgresql.PGConnection;

/** What a clean connection costs on real servers: cpool's throughput over that of HikariCP, which cleans nothing. */
public final class CleanUpCost {
    private static final String JOIN =
            "SELECT i.name, o.name FROM item i JOIN owner o ON o.id = i.owner_id WHERE i.id = ?";
    private static final int CLIENTS = 8;
    private static final int WARM_UP_PAIRS = 8;
    private static final int PAIRS = 31;

    /** For a clean-up whose price is fixed by the round trips that it needs. */
    private static final double NO_TARGET = 0;

    /** What each borrow runs. The number counts that client's borrows. */
    private interface Work {
        void run(Connection connection, int number) throws SQLException;
    }

    private record Case(String id, String label, double target, SessionReset reset, Work work) {
        Case(String id, String label, double target, Work work) {
            this(id, label, target, SessionReset.AUTO, work);
        }
    }

    /** The quartiles of cpool's rate over HikariCP's, and HikariCP's median borrows a second. */
    private record Cost(Quartiles ratio, double hikariRate) {}

    private CleanUpCost() {}

    private static List<Case> cases(boolean postgresql) {
        Work query = (connection, number) -> query(connection, JOIN, 1 + number % 1000, 1);
        Work tenant = (connection, number) -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute((postgresql ? "SET app.tenant = 't" : "SET @tenant = 't") + number % 16 + "'");
            }
            query.run(connection, number);
        };
        Class<?> driver = postgresql ? PGConnection.class : org.mariadb.jdbc.Connection.class;
        double schema = postgresql ? 0.85 : NO_TARGET;
        return List.of(
                new Case("query", "A prepared query", 0.97, query),
                new Case("transaction", "The same in a transaction", 0.97, (connection, number) -> {
                    connection.setAutoCommit(false);
                    query.run(connection, number);
                    connection.commit();
                    connection.setAutoCommit(true);
                }),
                new Case(
                        "rows",
                        "1,000 rows",
                        0.97,
                        (connection, number) ->
                                query(connection, "SELECT name, owner_id FROM item WHERE id > ?", 0, 1000)),
                new Case("tenant", "`SET` a tenant, then the query", 0.9, tenant),
                new Case("never", "The same with `sessionReset=NEVER`", 0.97, SessionReset.NEVER, tenant),
                new Case("unwrap", "`unwrap`, then the query", 0.9, (connection, number) -> {
                    connection.unwrap(driver);
                    query.run(connection, number);
                }),
                new Case("schema", "`setSchema` or `setCatalog`, then the query", schema, (connection, number) -> {
                    if (postgresql) {
                        connection.setSchema("other");
                    } else {
                        connection.setCatalog("other");
                    }
                    query.run(connection, number);
                }),
                new Case(
                        "function",
                        "A user's trivial function",
                        postgresql ? 0.4 : NO_TARGET,
                        (connection, number) -> query(connection, "SELECT twice(?), 0", number % 1000, 1)));
    }

    /**
     * Takes the names of the servers and cases to run. With none of a sort, it runs all of that sort. The argument
     * {@code --publish} runs everything and updates the manual.
     */
    public static void main(String[] args) throws Exception {
        List<String> known = new ArrayList<>(List.of("postgresql", "mariadb"));
        cases(true).forEach(each -> known.add(each.id));
        boolean publish = List.of(args).equals(List.of("--publish"));
        List<String> wanted = publish ? List.of() : List.of(args);
        if (!known.containsAll(wanted)) {
            System.err.println("usage: run cleanup [" + String.join("] [", known) + "]\n       run cleanup --publish");
            System.exit(2);
        }
        System.out.println(
                "| Server | Each borrow runs | cpool over HikariCP | Quartiles | HikariCP a second | Target |");
        System.out.println("|---|---|---|---|---|---|");
        var byCase = new LinkedHashMap<String, List<Cost>>();
        for (Kind kind : List.of(Kind.POSTGRESQL, Kind.MARIADB)) {
            if (isChosen(kind.name().toLowerCase(Locale.ROOT), known.subList(0, 2), wanted)) {
                try (TestServer server = TestServer.launch(kind)) {
                    fill(server);
                    for (Case each : cases(kind == Kind.POSTGRESQL)) {
                        if (isChosen(each.id, known.subList(2, known.size()), wanted)) {
                            Cost cost = measure(server, each);
                            print(kind, each, cost);
                            byCase.computeIfAbsent(each.label, unused -> new ArrayList<>())
                                    .add(cost);
                        }
                    }
                }
            }
        }
        if (publish) {
            publish(byCase);
        }
    }

    private static void print(Kind kind, Case each, Cost cost) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.3f | %.2f to %.2f | %,.0f | %s |%n",
                kind == Kind.POSTGRESQL ? "PostgreSQL" : "MariaDB",
                each.label,
                cost.ratio.median(),
                cost.ratio.low(),
                cost.ratio.high(),
                cost.hikariRate,
                each.target == NO_TARGET
                        ? "none"
                        : each.target + (cost.ratio.median() >= each.target ? ", met" : ", **missed**"));
    }

    private static void publish(Map<String, List<Cost>> byCase) throws IOException {
        var table = new Markdown(
                List.of("Each borrow runs", "On PostgreSQL", "HikariCP a second", "On MariaDB", "HikariCP a second"));
        byCase.forEach((label, costs) -> {
            var cells = new ArrayList<>(List.of(label));
            for (Cost cost : costs) {
                cells.add(cost.ratio.toString());
                cells.add(Metric.RATE.format(cost.hikariRate));
            }
            table.line(cells);
        });
        String machine = Machine.measuredOn() + "\n";
        Manual.publish("performance.md", Map.of("cleanup", table + "\n" + machine));
    }

    private static boolean isChosen(String name, List<String> sort, List<String> wanted) {
        return wanted.contains(name) || wanted.stream().noneMatch(sort::contains);
    }

    private static void fill(TestServer server) throws SQLException {
        boolean postgresql = server.kind() == Kind.POSTGRESQL;
        String numbers = postgresql ? "generate_series(1, 1000) seq" : "seq_1_to_1000";
        server.execute(
                "CREATE SCHEMA other",
                postgresql
                        ? "CREATE FUNCTION twice(n INT) RETURNS INT LANGUAGE plpgsql AS 'BEGIN RETURN 2 * n; END'"
                        : "CREATE FUNCTION twice(n INT) RETURNS INT RETURN 2 * n");
        for (String schema : List.of("", "other.")) {
            server.execute(
                    "CREATE TABLE " + schema + "owner (id INT PRIMARY KEY, name VARCHAR(40))",
                    "CREATE TABLE " + schema + "item (id INT PRIMARY KEY, name VARCHAR(40), owner_id INT)",
                    "INSERT INTO " + schema + "owner SELECT seq, CONCAT('owner ', seq) FROM " + numbers,
                    "INSERT INTO " + schema + "item SELECT seq, CONCAT('item ', seq), 1001 - seq FROM " + numbers,
                    (postgresql ? "ANALYZE " : "ANALYZE TABLE ") + schema + "owner, " + schema + "item");
        }
    }

    private static Cost measure(TestServer server, Case each) throws InterruptedException {
        var config = new HikariConfig();
        config.setJdbcUrl(server.jdbcUrl());
        config.setUsername(server.user());
        config.setPassword(server.password());
        try (var hikari = new HikariDataSource(config);
                var cpool = new CpoolDataSource()) {
            cpool.setUrl(server.jdbcUrl());
            cpool.setUsername(server.user());
            cpool.setPassword(server.password());
            cpool.setSessionReset(each.reset);
            List<List<Window>> windows = Paired.run(
                    List.of(request(cpool, each.work), request(hikari, each.work)), CLIENTS, WARM_UP_PAIRS, PAIRS);
            return new Cost(Quartiles.of(windows.get(0), windows.get(1)), Paired.medianRate(windows.get(1)));
        }
    }

    private static Paired.Request request(DataSource source, Work work) {
        return (number, window) -> {
            try (Connection connection = source.getConnection()) {
                work.run(connection, number);
            }
        };
    }

    private static void query(Connection connection, String sql, int parameter, int expected) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setInt(1, parameter);
            int found = 0;
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    found += rows.getString(1) != null && rows.getObject(2) != null ? 1 : 0;
                }
            }
            if (found != expected) {
                throw new SQLException("wrong answer to " + sql);
            }
        }
    }
}
