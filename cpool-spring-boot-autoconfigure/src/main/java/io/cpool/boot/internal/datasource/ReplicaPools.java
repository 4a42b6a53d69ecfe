package io.cpool.boot.internal.datasource;

import io.cpool.PoolPolicy;
import io.cpool.PoolScheduler;
import io.cpool.WhenUnavailable;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pools of one primary's replicas: built like the primary's, kept in step with it, and closed with it. */
final class ReplicaPools {
    private static final Logger log = LoggerFactory.getLogger(ReplicaPools.class);
    private static final long FOLLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final CpoolDataSource primary;
    private final String key;
    private final Map<String, String> urlsByName;
    private final @Nullable PoolScheduler scheduler;
    private volatile @Nullable List<Replica> replicas;
    private volatile long followedAt;

    // Guarded by this.
    private JdbcOptions options = JdbcOptions.defaults();
    private PoolPolicy policy = PoolPolicy.defaults();
    private boolean closed;

    ReplicaPools(
            CpoolDataSource primary, String key, Map<String, String> urlsByName, @Nullable PoolScheduler scheduler) {
        this.primary = primary;
        this.key = key;
        this.urlsByName = urlsByName;
        this.scheduler = scheduler;
    }

    /** Builds the pools on the first call, so that they get what other post-processors have set on the primary. */
    List<Replica> all() {
        List<Replica> built = replicas;
        return built != null && System.nanoTime() - followedAt < FOLLOW_NANOS ? built : update();
    }

    private synchronized List<Replica> update() {
        if (closed) {
            return List.of();
        }
        followedAt = System.nanoTime();
        JdbcOptions oldOptions = options;
        PoolPolicy oldPolicy = policy;
        options = primary.settings().options().with(JdbcOptions.READ_ONLY, true);
        policy = primary.getPolicy().toBuilder()
                .whenUnavailable(WhenUnavailable.FAIL)
                .build();
        if (replicas == null) {
            replicas = build();
            return replicas;
        }
        for (Replica replica : replicas) {
            try {
                if (!options.equals(oldOptions)) {
                    copyOptions(replica.source());
                }
                if (!policy.equals(oldPolicy)) {
                    replica.source().setPolicy(policy);
                }
            } catch (IllegalArgumentException | IllegalStateException e) {
                log.warn("{} keeps its settings, because the new ones of {} do not suit it", replica.source(), primary);
            }
        }
        return replicas;
    }

    private List<Replica> build() {
        if (primary.getUrl() == null) {
            throw new CpoolConfigurationException(
                    "%s cannot apply, because %s does not connect by a URL.".formatted(key, primary),
                    "Give the primary its URL and login, which the replicas then share, or remove the replicas.");
        }
        List<Replica> built = new ArrayList<>();
        urlsByName.forEach((name, url) -> {
            var source = new CpoolDataSource();
            built.add(new Replica(source));
            try {
                source.setPoolName(name);
                source.setScheduler(scheduler);
                source.setPolicy(policy);
                source.setUrl(url);
                copyOptions(source);
                source.pool();
            } catch (IllegalArgumentException | IllegalStateException e) {
                built.forEach(replica -> replica.source().close());
                throw new CpoolConfigurationException(
                        "URL %d of %s cannot be used: %s.".formatted(built.size(), key, e.getMessage()),
                        "Correct it. A replica takes the primary's driver, login and JDBC options.",
                        e);
            }
        });
        return List.copyOf(built);
    }

    private void copyOptions(CpoolDataSource source) {
        source.settings().change(own -> options.with(JdbcOptions.URL, own.get(JdbcOptions.URL)));
    }

    /** Waits for borrowed connections until the timeout, which all replicas share, and then aborts them. */
    void drain(Duration timeout) {
        long start = System.nanoTime();
        for (Replica replica : end()) {
            Duration left = timeout.minusNanos(System.nanoTime() - start);
            replica.source().pool().close(left.isNegative() ? Duration.ZERO : left);
        }
    }

    void close() {
        end().forEach(replica -> replica.source().close());
    }

    private synchronized List<Replica> end() {
        closed = true;
        List<Replica> built = replicas;
        return built == null ? List.of() : built;
    }
}
