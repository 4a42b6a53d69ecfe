package io.cpool.drills;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionFactory;
import io.cpool.adapter.jedis.JedisConnectionFactory;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.testing.TestServer;
import io.cpool.testing.TestServer.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import redis.clients.jedis.Jedis;

/** A driver and the server that it talks to. */
enum Client {
    POSTGRESQL(Kind.POSTGRESQL, "password authentication failed"),
    MARIADB(Kind.MARIADB, "Access denied"),
    MYSQL_DRIVER(Kind.MARIADB, "Access denied"),
    REDIS(Kind.REDIS, "WRONGPASS"),
    H2(Kind.H2, "Wrong user name or password");

    final Kind kind;
    /** What the server says to a wrong password. */
    final String denial;

    Client(Kind kind, String denial) {
        this.kind = kind;
        this.denial = denial;
    }

    /** Returns an adapter on default settings and a plain URL. */
    ConnectionFactory<?> adapter(TestServer server, int port, String password) {
        return switch (this) {
            case REDIS ->
                JedisConnectionFactory.builder("redis://" + TestServer.HOST + ":" + port)
                        .password(password)
                        .build();
            case MYSQL_DRIVER -> new JdbcConnectionFactory(server.mysqlUrl(port), server.user(), password);
            default -> new JdbcConnectionFactory(server.jdbcUrl(port), server.user(), password);
        };
    }

    /** Makes one round trip, and checks that the reply belongs to it. */
    static void query(Object resource) throws SQLException {
        String token = String.valueOf(System.nanoTime());
        if (resource instanceof Jedis jedis) {
            assertThat(jedis.echo(token)).isEqualTo(token);
            return;
        }
        try (Statement statement = ((Connection) resource).createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + token)) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo(token);
        }
    }
}
