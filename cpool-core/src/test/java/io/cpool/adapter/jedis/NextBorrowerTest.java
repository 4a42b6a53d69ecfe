package io.cpool.adapter.jedis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static redis.clients.jedis.Protocol.Command.CLIENT;
import static redis.clients.jedis.Protocol.Command.DISCARD;
import static redis.clients.jedis.Protocol.Command.ECHO;
import static redis.clients.jedis.Protocol.Command.MONITOR;
import static redis.clients.jedis.Protocol.Command.MULTI;
import static redis.clients.jedis.Protocol.Command.SELECT;
import static redis.clients.jedis.Protocol.Command.SET;
import static redis.clients.jedis.Protocol.Command.SUBSCRIBE;
import static redis.clients.jedis.Protocol.Command.UNWATCH;
import static redis.clients.jedis.Protocol.Command.WATCH;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.JedisFactory;
import io.cpool.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Whatever a borrower does, the next one finds the connection as a new one. */
@SuppressWarnings("deprecation")
class NextBorrowerTest {
    private static final String KEY = "clé-鍵";
    private static TestServer server;
    private static Jedis admin;

    /** No habit may lead to {@link #KEY} being set. */
    record Habit(String name, boolean keepsConnection, Consumer<Jedis> action) {
        @Override
        public String toString() {
            return name;
        }
    }

    @BeforeAll
    static void connect() {
        server = TestServer.launch(TestServer.Kind.REDIS);
        admin = new JedisFactory(server).create();
        admin.aclSetUser("other", "on", ">autre-é", "~*", "+@all");
        admin.aclSetUser("limited", "on", "nopass", "~*", "+@all", "-discard", "-ping");
        admin.select(2);
    }

    @AfterAll
    static void disconnect() {
        if (server != null) {
            admin.close();
            server.close();
        }
    }

    @BeforeEach
    void empty() {
        admin.flushAll();
    }

    static Stream<Habit> undoneByJedisPoolToo() {
        return Stream.of(
                kept("select", jedis -> jedis.select(3)),
                kept("multi", jedis -> jedis.multi().set(KEY, "ü")),
                kept("watch", jedis -> jedis.watch("watched")),
                kept("pipeline", jedis -> jedis.pipelined().incr("count")));
    }

    static Stream<Habit> habits() {
        return Stream.concat(
                undoneByJedisPoolToo(),
                Stream.of(
                        kept("close", Jedis::close),
                        kept("raw select", jedis -> jedis.sendCommand(SELECT, "3")),
                        kept(
                                "own command",
                                jedis -> jedis.sendCommand(() -> "select".getBytes(StandardCharsets.UTF_8), "3")),
                        kept("pipelined select", jedis -> jedis.pipelined().select(3)),
                        kept("raw watch", jedis -> jedis.sendCommand(WATCH, "watched")),
                        kept("raw multi", jedis -> {
                            jedis.watch("watched");
                            jedis.sendCommand(MULTI);
                            jedis.sendCommand(UNWATCH);
                            jedis.sendCommand(SET, KEY, "ü");
                        }),
                        kept("pipelined multi", jedis -> {
                            var pipeline = jedis.pipelined();
                            pipeline.sendCommand(MULTI, new String[0]);
                            pipeline.set(KEY, "ü");
                        }),
                        kept("refused discard", jedis -> {
                            jedis.sendCommand(WATCH, "watched");
                            assertThatThrownBy(() -> jedis.sendCommand(DISCARD)).isInstanceOf(JedisDataException.class);
                        }),
                        kept("pipeline and multi", jedis -> {
                            jedis.pipelined().get("é");
                            jedis.multi().set(KEY, "ü");
                        }),
                        kept("timeout", jedis -> jedis.getConnection().setSoTimeout(77)),
                        replaced("own transaction", jedis -> new Transaction(jedis.getConnection()).set(KEY, "ü")),
                        replaced("unread", jedis -> jedis.getConnection().sendCommand(ECHO, "é")),
                        replaced("auth", jedis -> jedis.auth("other", "autre-é")),
                        replaced("name", jedis -> jedis.clientSetname("mine")),
                        replaced("no-evict", Jedis::clientNoEvictOn),
                        replaced("tracking", jedis -> jedis.sendCommand(CLIENT, "tracking", "on")),
                        replaced("reply", jedis -> jedis.getConnection().sendCommand(CLIENT, "REPLY", "OFF")),
                        replaced("reset", jedis -> jedis.sendCommand(() -> "RESET".getBytes(StandardCharsets.UTF_8))),
                        replaced("monitor", jedis -> jedis.sendCommand(MONITOR)),
                        replaced("raw subscribe", jedis -> jedis.sendCommand(SUBSCRIBE, "é")),
                        replaced(
                                "subscribe",
                                jedis -> jedis.subscribe(
                                        new JedisPubSub() {
                                            @Override
                                            public void onSubscribe(String channel, int count) {
                                                unsubscribe();
                                            }
                                        },
                                        "é")),
                        replaced("disconnect", jedis -> {
                            jedis.disconnect();
                            assertThatThrownBy(() -> jedis.set(KEY, "ü")).isInstanceOf(JedisConnectionException.class);
                        })));
    }

    private static Habit kept(String name, Consumer<Jedis> action) {
        return new Habit(name, true, action);
    }

    private static Habit replaced(String name, Consumer<Jedis> action) {
        return new Habit(name, false, action);
    }

    @ParameterizedTest
    @MethodSource("habits")
    void theNextBorrowerFindsWhatANewConnectionHas(Habit habit) {
        try (var pool = pool(builder(server.port()))) {
            List<Object> fresh = pool.call(NextBorrowerTest::state);
            pool.run(habit.action()::accept);

            assertThat(pool.call(NextBorrowerTest::state)).isEqualTo(fresh).contains("db=2", 2, 2000);
            assertThat(pool.stats().created()).isEqualTo(habit.keepsConnection() ? 1 : 2);
            assertThat(admin.exists(KEY)).isFalse();
        }
    }

    @ParameterizedTest
    @MethodSource("undoneByJedisPoolToo")
    void theOutcomeIsThatOfJedisPool(Habit habit) {
        List<Object> expected;
        try (var theirs = new JedisPool(TestServer.HOST, server.port(), "default", server.password())) {
            try (Jedis jedis = theirs.getResource()) {
                habit.action().accept(jedis);
            }
            try (Jedis jedis = theirs.getResource()) {
                expected = List.of(state(jedis), jedis.mget(KEY, "count"));
            }
        }
        admin.flushAll();
        try (var pool = pool(builder(server.port()).database(0))) {
            pool.run(habit.action()::accept);
            List<Object> found = pool.call(jedis -> List.of(state(jedis), jedis.mget(KEY, "count")));
            assertThat(found).isEqualTo(expected);
        }
    }

    @Test
    void aCleanBorrowerCostsNoRoundTrip() throws Exception {
        try (FaultProxy proxy = server.proxy()) {
            JedisConnectionFactory adapter = builder(proxy.port()).build();
            Jedis jedis = adapter.create();
            jedis.watch("watched");
            Transaction transaction = jedis.multi();
            transaction.set(KEY, "ü");
            assertThat(adapter.hasUnfinishedWork(jedis)).isTrue();
            transaction.exec();
            try (var pipeline = jedis.pipelined()) {
                pipeline.incr(KEY); // fails
            }
            jedis.clientId();
            proxy.dropFlows();

            adapter.reset(jedis); // A round trip would now time out.

            assertThat(adapter.hasUnfinishedWork(jedis)).isFalse();
            assertThat(adapter.isBroken(jedis)).isFalse();
            adapter.close(jedis);
        }
    }

    @Test
    void aTransactionThatTheUserMayNotDiscardEndsWithItsConnection() {
        try (var pool = pool(JedisConnectionFactory.builder("redis://127.0.0.1:" + server.port())
                .username("limited"))) {
            pool.run(jedis -> jedis.multi().set(KEY, "ü"));

            assertThat(pool.call(Jedis::aclWhoAmI)).isEqualTo("limited");
            assertThat(pool.call(Jedis::dbSize)).isZero();
            assertThat(pool.stats().created()).isEqualTo(2);
        }
    }

    @Test
    void closingAClientGivesItsConnectionBackAndEndsIt() {
        try (var pool = pool(builder(server.port()))) {
            Jedis first = pool.borrow().resource();
            first.select(5);
            first.multi().set(KEY, "ü");
            first.close();

            try (Jedis second = pool.borrow().resource()) {
                first.close();
                first.disconnect();
                assertThat(pool.stats().active()).isOne();
                assertThatIllegalStateException().isThrownBy(() -> first.set(KEY, "late"));
                assertThatIllegalStateException().isThrownBy(first::pipelined);
                assertThatIllegalStateException().isThrownBy(first::multi);
                assertThat(state(second)).contains("db=2", "multi=-1");
            }
            assertThat(pool.stats().active()).isZero();
            assertThat(pool.stats().created()).isOne();
        }
    }

    private static JedisConnectionFactory.Builder builder(int port) {
        return JedisConnectionFactory.builder("redis://127.0.0.1:" + port + "/2")
                .password(server.password());
    }

    private static ConnectionPool<Jedis> pool(JedisConnectionFactory.Builder adapter) {
        return ConnectionPool.builder(adapter.build())
                .policy(PoolPolicy.builder()
                        .maximumPoolSize(1)
                        .connectionTimeout(Duration.ofSeconds(20))
                        .build())
                .build();
    }

    private static List<Object> state(Jedis jedis) {
        // A WATCH that is left shows only in the next transaction, which it fails.
        admin.set("watched", "é");
        Transaction transaction = jedis.multi();
        transaction.exists("none");
        return Stream.<Object>concat(
                        Stream.of(
                                String.valueOf(transaction.exec()),
                                jedis.echo("é"),
                                jedis.getDB(),
                                jedis.getConnection().getSoTimeout()),
                        Arrays.stream(jedis.clientInfo().strip().split(" "))
                                .filter(field -> field.matches("(name|flags|db|p?sub|multi|user|resp)=.*")))
                .toList();
    }
}
