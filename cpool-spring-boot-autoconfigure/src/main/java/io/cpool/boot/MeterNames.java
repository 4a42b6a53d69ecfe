package io.cpool.boot;

/** The sets of names under which {@link PoolMetrics} can publish a pool, and the values of {@code cpool.metrics.names}. */
public enum MeterNames {
    /** {@code cpool.connections*}. Only these count leaks, retirements and clean-ups. */
    CPOOL,
    /** {@code hikaricp.connections*}, for dashboards and alerts that were made for HikariCP. */
    HIKARICP,
    /** OpenTelemetry's {@code db.client.connection.*}. */
    OTEL
}
