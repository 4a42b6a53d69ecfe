package io.cpool.docs;

import io.cpool.KeyedConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.JdbcConnectionFactory;
import java.sql.Connection;
import java.sql.SQLException;

/** The manual's example of a keyed pool. */
final class KeyedExamples {
    private KeyedExamples() {}

    static String tenants() throws SQLException {
        var tenants = KeyedConnectionPool.builder((String tenant) -> new JdbcConnectionFactory(urlOf(tenant)))
                .policy(PoolPolicy.builder().maximumPoolSize(4).build())
                .maximumTotal(90)
                .build();
        String catalog = tenants.call("acme", Connection::getCatalog);
        tenants.close();
        return catalog;
    }

    private static String urlOf(String tenant) {
        return "jdbc:h2:mem:" + tenant;
    }
}
