package io.cpool.boot.internal.aot;

import static io.cpool.boot.testing.JdbcFixtures.mainPool;
import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolException;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import io.cpool.boot.testing.JdbcFixtures;
import io.cpool.boot.testing.Tenants;
import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import redis.clients.jedis.Jedis;

/** The application of {@link DataSourceAotTest}. It exits normally only if its DataSources work. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class AotApplication {

    record Injected(DataSource main, DataSource orders, ConnectionPool<Jedis> cache) {}

    @Bean
    Injected injected(DataSource main, @Qualifier("orders") DataSource orders, ConnectionPool<Jedis> cache) {
        return new Injected(main, orders, cache);
    }

    record Keyed(KeyedConnectionPool<String, Wire> tenants, KeyedConnectionPool<Integer, Wire> shards) {}

    @Bean
    Tenants tenants() {
        return new Tenants();
    }

    @Bean
    KeyedConnectionFactory<Integer, Wire> shards() {
        return shard -> new WireAdapter();
    }

    @Bean
    Keyed keyed(@Qualifier("tenants") KeyedConnectionPool<String, Wire> one, KeyedConnectionPool<Integer, Wire> other) {
        return new Keyed(one, other);
    }

    public static void main(String[] args) throws Exception {
        ConnectionPool<Connection> pool;
        try (var context = SpringApplication.run(AotApplication.class, args)) {
            pool = mainPool(context);
            assertThat(pool.policy().maximumPoolSize()).isOne();
            assertThat(urlOf(context.getBean(Injected.class).main())).isEqualTo("jdbc:h2:mem:main");
            assertThat(urlOf(context.getBean(Injected.class).orders())).isEqualTo("jdbc:h2:mem:orders");
            var health = JdbcFixtures.health(context);
            assertThat(health.get("cpool").getDetails())
                    .containsOnlyKeys("dataSource", "orders", "cache", "tenants", "shards");
            assertThat(context.getBean(Keyed.class).tenants().name()).isEqualTo("tenants");
            assertThat(context.getBean(Keyed.class).shards().name()).isEqualTo("shards");
            assertThat(context.getBean(Injected.class).cache().name()).isEqualTo("cache");
            assertThat(health.get("db/dataSource").getDetails()).containsOnlyKeys("database");
        }
        assertThatThrownBy(pool::borrow).isInstanceOf(PoolException.class);
    }
}
