package io.cpool.samples.tenants;

import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.jdbc.KeyedDataSource;
import java.sql.Connection;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Gives JPA, JdbcTemplate and transactions the current tenant's database. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(Directory.class)
public class TenantsApplication {

    public static void main(String[] args) {
        SpringApplication.run(TenantsApplication.class, args);
    }

    @Bean
    KeyedConnectionFactory<String, Connection> tenants(Directory directory) {
        return tenant -> new JdbcConnectionFactory(directory.urlOf(tenant));
    }

    @Bean
    KeyedDataSource dataSource(KeyedConnectionPool<String, Connection> tenantsPool) {
        return KeyedDataSource.of(tenantsPool, CurrentTenant::get);
    }
}
