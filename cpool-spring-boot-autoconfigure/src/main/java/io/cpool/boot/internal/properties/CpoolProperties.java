package io.cpool.boot.internal.properties;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;

/** {@code cpool.*}. {@link PropertyIndex} binds it, and each entry of {@code pools} over the shared options. */
@ConfigurationProperties(CpoolProperties.PREFIX)
public final class CpoolProperties extends InheritedProperties {
    static final String PREFIX = "cpool";

    /** Whether to create pools, and their health, metrics and endpoint. */
    private boolean enabled = true;

    /** Name of a TaskScheduler or ScheduledExecutorService bean to run housekeeping, in place of a private one. */
    private @Nullable String scheduler;

    /** Options of single pools, by the adapter's bean name. An entry with a jdbc.url declares a JDBC pool. */
    private final Map<String, PoolProperties> pools = new LinkedHashMap<>();

    @NestedConfigurationProperty
    private MailProperties mail = new MailProperties(false);

    @NestedConfigurationProperty
    private MetricsProperties metrics = new MetricsProperties(List.of("cpool"));

    public MetricsProperties getMetrics() {
        return metrics;
    }

    public void setMetrics(MetricsProperties metrics) {
        this.metrics = metrics;
    }

    public MailProperties getMail() {
        return mail;
    }

    public void setMail(MailProperties mail) {
        this.mail = mail;
    }

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public @Nullable String getScheduler() {
        return scheduler;
    }

    public void setScheduler(@Nullable String scheduler) {
        this.scheduler = scheduler;
    }

    public Map<String, PoolProperties> getPools() {
        return pools;
    }
}
