package io.cpool.benchmarks.transactions;

import io.cpool.benchmarks.report.Machine;
import io.cpool.benchmarks.report.Manual;
import io.cpool.benchmarks.report.Markdown;
import io.cpool.benchmarks.workloads.Metric;
import io.cpool.benchmarks.workloads.Paired;
import io.cpool.benchmarks.workloads.Quartiles;
import io.cpool.benchmarks.workloads.SlowLink;
import io.cpool.benchmarks.workloads.Window;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The command that compares a Spring Data JPA application on cpool with the same on HikariCP. */
public final class Transactions {
    private static final Map<Kind, String> SERVERS =
            Map.of(Kind.POSTGRESQL, "PostgreSQL", Kind.MARIADB, "MariaDB", Kind.MYSQL, "MySQL");
    private static final Duration DELAY = Duration.ofNanos(500_000);
    private static final int CLIENTS = 8;
    private static final int WARM_UP_TURNS = 15;
    private static final int TURNS = 15;

    private record Call(String label, Consumer<Store> work) {}

    private static final Call FIND = new Call("`findById`", Store::find);
    private static final List<Call> CALLS =
            List.of(FIND, new Call("`save`", Store::save), new Call("The mix", Store::mix));

    private final Markdown table = new Markdown(
            List.of("Server", "Call", "Over HikariCP", "Over HikariCP tuned", "HikariCP a second", "Target"));

    private Transactions() {}

    /** Takes the names of the servers to run on, or none for all. {@code --publish} runs all and updates the manual. */
    public static void main(String[] args) throws Exception {
        List<String> known = List.of("mysql", "mariadb", "postgresql");
        boolean publish = List.of(args).equals(List.of("--publish"));
        List<String> wanted = publish || args.length == 0 ? known : List.of(args);
        if (!known.containsAll(wanted)) {
            System.err.println(
                    "usage: run transactions [mysql] [mariadb] [postgresql]\n       run transactions --publish");
            System.exit(2);
        }
        var run = new Transactions();
        for (String name : wanted) {
            try (TestServer server = TestServer.launch(Kind.valueOf(name.toUpperCase(Locale.ROOT)));
                    var link = new SlowLink(server.port(), DELAY)) {
                run.measure(server, server.jdbcUrl(link.port()));
            }
        }
        String text = run.table + "\n" + Machine.measuredOn() + "\n";
        System.out.print(text);
        if (publish) {
            Manual.publish("performance.md", Map.of("transactions", text));
        }
    }

    private static Store store(TestServer server, String url, String... more) {
        List<String> properties = new ArrayList<>(List.of(more));
        properties.add("spring.datasource.url=" + url);
        properties.add("spring.datasource.username=" + server.user());
        properties.add("spring.datasource.password=" + server.password());
        return new Store(properties);
    }

    private void measure(TestServer server, String url) throws InterruptedException {
        boolean postgresql = server.kind() == Kind.POSTGRESQL;
        try (Store cpool = store(server, url, "spring.datasource.type=io.cpool.jdbc.CpoolDataSource");
                Store hikari = store(server, url);
                Store tuned = store(
                        server,
                        url + (postgresql ? "" : "?readOnlyPropagatesToServer=false&useLocalSessionState=true"),
                        "spring.datasource.hikari.auto-commit=false",
                        "spring.jpa.properties.hibernate.connection.provider_disables_autocommit=true")) {
            for (Call call : CALLS) {
                List<Paired.Request> requests = new ArrayList<>();
                for (Store store : List.of(cpool, hikari, tuned)) {
                    requests.add((number, window) -> call.work.accept(store));
                }
                List<List<Window>> windows = Paired.run(requests, CLIENTS, WARM_UP_TURNS, TURNS);
                Quartiles ratio = Quartiles.of(windows.get(0), windows.get(1));
                double target = postgresql ? 0.97 : 2.5;
                table.line(List.of(
                        SERVERS.getOrDefault(server.kind(), ""),
                        call.label,
                        ratio.toString(),
                        Quartiles.of(windows.get(0), windows.get(2)).toString(),
                        Metric.RATE.format(Paired.medianRate(windows.get(1))),
                        call.equals(FIND) ? target + (ratio.median() >= target ? ", met" : ", **missed**") : ""));
            }
        }
    }
}
