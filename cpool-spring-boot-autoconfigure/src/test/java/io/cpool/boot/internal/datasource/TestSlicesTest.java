package io.cpool.boot.internal.datasource;

import static io.cpool.boot.testing.JdbcFixtures.TYPE;
import static io.cpool.boot.testing.JdbcFixtures.poolOf;
import static io.cpool.boot.testing.JdbcFixtures.urlOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.boot.CpoolAutoConfiguration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

class TestSlicesTest {

    @Configuration(proxyBeanMethods = false)
    static class Application {}

    @Nested
    @JdbcTest(
            properties = {
                TYPE,
                "spring.datasource.hikari.minimum-idle=1",
                "cpool.pools.data-source.maximum-pool-size=3",
                "cpool.pools.not-in-the-slice.maximum-pool-size=5"
            })
    @ContextConfiguration(classes = Application.class)
    @DirtiesContext
    class OnATestDatabase {

        @DynamicPropertySource
        static void database(DynamicPropertyRegistry properties) {
            properties.add("spring.datasource.url", () -> "jdbc:h2:mem:slice");
        }

        @Test
        void runsOnCpoolWithItsSettings(@Autowired JdbcTemplate jdbc) throws Exception {
            assertThat(jdbc.queryForObject("select database()", String.class)).isEqualTo("SLICE");
            var pool = poolOf(jdbc.getDataSource());
            assertThat(pool.policy().maximumPoolSize()).isEqualTo(3);
            assertThat(pool.policy().minimumIdle()).isOne();
            assertThat(pool.stats().active()).as("the test's transaction").isOne();
        }
    }

    @Nested
    @JdbcTest(
            properties = {
                TYPE,
                "spring.datasource.url=jdbc:h2:mem:production",
                "cpool.pools.data-source.maximum-pool-size=3",
                "cpool.pools.orders.jdbc.url=jdbc:h2:mem:orders"
            })
    @ImportAutoConfiguration(CpoolAutoConfiguration.class)
    @ContextConfiguration(classes = Application.class)
    @DirtiesContext
    class WithYamlPools {

        @Test
        void theMainDataSourceIsStillReplaced(
                @Autowired DataSource main, @Autowired @Qualifier("orders") DataSource orders) throws Exception {
            assertThat(main).isInstanceOf(EmbeddedDatabase.class);
            assertThat(urlOf(orders)).isEqualTo("jdbc:h2:mem:orders");
        }
    }
}
