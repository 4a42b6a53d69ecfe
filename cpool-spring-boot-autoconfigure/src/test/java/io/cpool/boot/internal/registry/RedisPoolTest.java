package io.cpool.boot.internal.registry;

import static io.cpool.boot.testing.Fixtures.RUNNER;
import static io.cpool.boot.testing.Fixtures.pool;
import static io.cpool.boot.testing.Fixtures.report;
import static io.cpool.boot.testing.Fixtures.withAdapter;
import static io.cpool.boot.testing.Fixtures.withVariables;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.testing.TestServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.FilteredClassLoader;
import redis.clients.jedis.Jedis;

class RedisPoolTest {
    private static final String URL = "cpool.pools.cache.redis.url=redis://:sésame@127.0.0.1:1";

    record Injected(@Qualifier("page-cache") ConnectionPool<Jedis> pool) {}

    @Test
    void aUrlGivesAPoolOfJedisWithTheKeysBesideIt() {
        TestServer server = TestServer.shared(TestServer.Kind.REDIS);
        withVariables(RUNNER, Map.of("CPOOL_POOLS_PAGECACHE_REDIS_PASSWORD", server.password()))
                .withPropertyValues(
                        URL,
                        "cpool.pools.page-cache.redis.url=redis://:sésame@127.0.0.1:" + server.port() + "/1",
                        "cpool.pools.page-cache.redis.username=default",
                        "cpool.pools.page-cache.redis.database=4",
                        "cpool.pools.page-cache.redis.client-name=shop",
                        "cpool.pools.page-cache.redis.read-timeout=7s",
                        "cpool.pools.page-cache.maximum-pool-size=3")
                .withBean(Injected.class)
                .run(context -> {
                    ConnectionPool<Jedis> pool = context.getBean(Injected.class).pool();
                    assertThat(context.getBean("pageCachePool")).isSameAs(pool);
                    assertThat(pool.policy().maximumPoolSize()).isEqualTo(3);
                    pool.run(jedis -> {
                        assertThat(jedis.clientInfo()).contains(" db=4 ", " name=shop ");
                        assertThat(jedis.getConnection().getSoTimeout()).isEqualTo(7000);
                    });
                });
    }

    @ParameterizedTest
    @CsvSource({
        "cache.redis.url=redis://:sésame@h:port, has the form",
        "cache.redis.url=, has the form",
        "cache.redis.database=-1, database must be 0 or more",
        "cache.redis.read-timeout=-1s, read timeout must be 0 or more",
        "cache.redis.read-timeout=5, without a unit",
        "cache.jdbc.url=jdbc:h2:mem:a, one kind of connection",
        "cache.jdbc.password=sésame, one kind of connection",
        "cash.redis.password=sésame, set cpool.pools.cash.redis.url",
        "wire.redis.password=sésame, has no effect",
        "wire.redis.url=redis://127.0.0.1:1, an adapter bean has that name",
        "data-source.redis.url=redis://127.0.0.1:1, pool of a DataSource bean"
    })
    void aMistakeStopsStartUpWithAReport(String property, String expected) {
        withAdapter("wire")
                .withPropertyValues(URL)
                .withPropertyValues("cpool.pools." + property)
                .run(context -> assertThat(report(context))
                        .contains(expected, "cpool.pools." + property.substring(0, property.indexOf('.')))
                        .doesNotContain("sésame"));
    }

    @Test
    void onlyARedisUrlNeedsJedis() {
        var runner = withAdapter("wire").withClassLoader(new FilteredClassLoader("redis.clients"));
        runner.run(context -> assertThat(pool(context, "wire").name()).isEqualTo("wire"));
        runner.withPropertyValues(URL)
                .run(context ->
                        assertThat(report(context)).contains("cpool.pools.cache.redis.url", "redis.clients:jedis"));
    }
}
