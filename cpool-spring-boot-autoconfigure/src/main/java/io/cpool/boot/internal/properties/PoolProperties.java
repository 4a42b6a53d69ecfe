package io.cpool.boot.internal.properties;

import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.Binder;

/** {@code cpool.pools.<name>.*}. Each record in it is a group of options, which {@link Options} finds by itself. */
public final class PoolProperties extends InheritedProperties {

    /** Ceiling on connections over all keys. Only a keyed pool has one. */
    private int maximumTotal = 100;

    /** Whether this pool's outage turns overall health DOWN. */
    private boolean healthRequired = true;

    @NestedConfigurationProperty
    private JdbcProperties jdbc = new Binder().bindOrCreate("jdbc", JdbcProperties.class);

    @NestedConfigurationProperty
    private RedisProperties redis = new Binder().bindOrCreate("redis", RedisProperties.class);

    public int getMaximumTotal() {
        return maximumTotal;
    }

    public void setMaximumTotal(int maximumTotal) {
        this.maximumTotal = maximumTotal;
    }

    public boolean isHealthRequired() {
        return healthRequired;
    }

    public void setHealthRequired(boolean healthRequired) {
        this.healthRequired = healthRequired;
    }

    public JdbcProperties getJdbc() {
        return jdbc;
    }

    public void setJdbc(JdbcProperties jdbc) {
        this.jdbc = jdbc;
    }

    public RedisProperties getRedis() {
        return redis;
    }

    public void setRedis(RedisProperties redis) {
        this.redis = redis;
    }
}
