package io.cpool.boot.internal.replicas;

import static io.cpool.boot.testing.JdbcFixtures.ON_CPOOL;
import static io.cpool.boot.testing.JdbcFixtures.health;
import static org.awaitility.Awaitility.await;

import io.cpool.testing.Cluster;
import io.cpool.testing.TestServer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.awaitility.core.ConditionFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What the tests of replicas do as an application, and look at as an operator. */
final class Reads {
    static final String JDBC = "cpool.pools.data-source.jdbc.";

    private Reads() {}

    static ApplicationContextRunner on(Cluster cluster) {
        return ON_CPOOL.withPropertyValues(
                "spring.datasource.url=" + cluster.primary().jdbcUrl(),
                "spring.datasource.username=" + Cluster.USER,
                "spring.datasource.password=" + Cluster.PASSWORD,
                "cpool.shutdown-timeout=0",
                JDBC + "replicas=" + cluster.replicaUrls());
    }

    static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30));
    }

    static TransactionTemplate transaction(ApplicationContext context, boolean readOnly) {
        var transaction = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        transaction.setReadOnly(readOnly);
        return transaction;
    }

    static JdbcTemplate jdbc(ApplicationContext context) {
        return context.getBean(JdbcTemplate.class);
    }

    static <T> T read(ApplicationContext context, String sql, Class<T> type) {
        return transaction(context, true).execute(status -> jdbc(context).queryForObject(sql, type));
    }

    static boolean sees(ApplicationContext context, long id) {
        return read(context, "SELECT count(*) FROM note WHERE id = " + id, Long.class) == 1;
    }

    /** Returns the port of the server that answers a read. */
    static int port(ApplicationContext context, Cluster cluster) {
        return read(context, "SELECT " + cluster.portSql(), Integer.class);
    }

    static void awaitReadsOn(ApplicationContext context, Cluster cluster, TestServer... servers) {
        Set<Integer> seen = new HashSet<>();
        for (TestServer server : servers) {
            soon().ignoreExceptions().until(() -> {
                seen.add(port(context, cluster));
                return seen.contains(server.port());
            });
        }
    }

    static long counted(ApplicationContext context, String reason) {
        return (long)
                context
                        .getBean(MeterRegistry.class)
                        .get("cpool.replicas.reads")
                        .tag("reason", reason)
                        .functionCounters()
                        .stream()
                        .mapToDouble(FunctionCounter::count)
                        .sum();
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> healthOf(ApplicationContext context, int replica) {
        return (Map<String, Object>) health(context).get("cpool").getDetails().get("dataSource-replica-" + replica);
    }

    static boolean isInState(ApplicationContext context, int replica, String state) {
        return context.getBean(MeterRegistry.class)
                        .get("cpool.replicas.state")
                        .tags("pool", "dataSource-replica-" + replica, "state", state)
                        .gauge()
                        .value()
                == 1;
    }
}
