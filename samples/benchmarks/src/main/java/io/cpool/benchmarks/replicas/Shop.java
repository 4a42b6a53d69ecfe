package io.cpool.benchmarks.replicas;

import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.CpoolDataSourceAutoConfiguration;
import io.cpool.testing.Cluster;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A Spring application on the starter's defaults, whose transactions each read or update one row by its key. */
final class Shop implements AutoCloseable {
    static final int ROWS = 10_000;

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final JdbcTemplate jdbc;
    private final TransactionTemplate reading;
    private final TransactionTemplate writing;
    private final String query;
    private final int primaryPort;
    private final LongAdder reads = new LongAdder();
    private final LongAdder onReplicas = new LongAdder();

    Shop(Cluster cluster, String primaryUrl, String replicaUrls, String replicaReads) {
        Map<String, Object> properties = Map.of(
                "spring.datasource.type",
                "io.cpool.jdbc.CpoolDataSource",
                "spring.datasource.url",
                primaryUrl,
                "spring.datasource.username",
                Cluster.USER,
                "spring.datasource.password",
                Cluster.PASSWORD,
                "cpool.pools.data-source.jdbc.replicas",
                replicaUrls,
                "cpool.pools.data-source.jdbc.replica-reads",
                replicaReads);
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("shop", properties));
        context.register(
                CpoolDataSourceAutoConfiguration.class,
                DataSourceAutoConfiguration.class,
                DataSourceTransactionManagerAutoConfiguration.class,
                CpoolAutoConfiguration.class);
        context.refresh();
        jdbc = new JdbcTemplate(context.getBean(DataSource.class));
        writing = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        reading = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        reading.setReadOnly(true);
        query = "SELECT %s, n FROM note WHERE id = ?".formatted(cluster.portSql());
        primaryPort = cluster.primary().port();
    }

    /** Runs one transaction, which writes with this chance. */
    void serve(double writes) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int id = random.nextInt(ROWS);
        if (random.nextDouble() < writes) {
            writing.executeWithoutResult(status -> jdbc.update("UPDATE note SET n = n + 1 WHERE id = ?", id));
            return;
        }
        reading.executeWithoutResult(status -> jdbc.query(
                query,
                row -> {
                    reads.increment();
                    onReplicas.add(row.getInt(1) == primaryPort ? 0 : 1);
                },
                id));
    }

    /** Returns the share of the reads since the last call that replicas answered. */
    double takeShareOnReplicas() {
        return (double) onReplicas.sumThenReset() / (double) reads.sumThenReset();
    }

    @Override
    public void close() {
        context.close();
    }
}
