package io.cpool.adapter.jedis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolPolicy;
import io.cpool.SingleConnection;
import io.cpool.testing.JedisFactory;
import io.cpool.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;

/** Two real servers, and an address that moves between them as a name in DNS would. */
@Timeout(60)
class FailoverTest {
    private static final int SIZE = 4;
    private static final String WRITE = "return redis.call('set', 'k', 'v')";

    private static TestServer first;
    private static TestServer second;

    private final AtomicLong nanos = new AtomicLong();
    private final AtomicInteger connects = new AtomicInteger();
    private volatile int port;
    private ConnectionPool<Jedis> pool;

    @BeforeAll
    static void launch() {
        first = TestServer.launch(TestServer.Kind.REDIS);
        second = TestServer.launch(TestServer.Kind.REDIS);
        for (TestServer server : List.of(first, second)) {
            administer(server, admin -> {
                admin.aclSetUser("app", "on", "nopass", "~*", "+@all", "-@admin", "-@dangerous");
                admin.configSet("repl-diskless-sync-delay", "600"); // A replica that loads its copy refuses reads.
            });
        }
    }

    @AfterAll
    static void stop() {
        if (second != null) {
            first.close();
            second.close();
        }
    }

    @BeforeEach
    void fill() {
        failOver(second, first);
        pool = new ConnectionPool<>(adapter(), policy());
        useAll();
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private JedisConnectionFactory adapter() {
        var config = DefaultJedisClientConfig.builder()
                .user("app")
                .password("any")
                .hostAndPortMapper(name -> {
                    connects.incrementAndGet();
                    return new HostAndPort(TestServer.HOST, port);
                });
        return new JedisConnectionFactory(new HostAndPort(TestServer.HOST, port), config.build(), nanos::get);
    }

    /** No probe comes by itself. */
    private static PoolPolicy policy() {
        return PoolPolicy.builder()
                .maximumPoolSize(SIZE)
                .aliveBypassWindow(Duration.ofMinutes(1))
                .build();
    }

    private static void administer(TestServer server, Consumer<Jedis> action) {
        try (Jedis admin = new JedisFactory(server).create()) {
            action.accept(admin);
        }
    }

    private static void demote(TestServer server, TestServer primary) {
        administer(server, admin -> {
            admin.configSet("masterauth", primary.password());
            admin.replicaof(TestServer.HOST, primary.port());
        });
    }

    private void failOver(TestServer from, TestServer to) {
        administer(to, admin -> {
            admin.replicaofNoOne();
            admin.flushAll();
        });
        demote(from, to);
        port = to.port();
    }

    private void useAll() {
        Stream.generate(pool::borrow).limit(SIZE).toList().forEach(PoolEntry::close);
    }

    /** Writes through every connection of the pool, one borrow at a time, and then through all at once. */
    private long refusedWrites() {
        long refused = Stream.generate(() -> catchThrowable(() -> pool.run(jedis -> jedis.incr("n"))))
                .limit(3 * SIZE)
                .filter(failure -> failure != null)
                .count();
        for (PoolEntry<Jedis> entry : Stream.generate(pool::borrow).limit(SIZE).toList()) {
            try (entry) {
                refused += catchThrowable(() -> entry.resource().incr("n")) == null ? 0 : 1;
            }
        }
        return refused;
    }

    private void pass(int seconds) {
        nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
    }

    static Stream<Named<Consumer<Jedis>>> writes() {
        return Stream.of(
                Named.of("a method", jedis -> jedis.set("k", "v")),
                Named.of("sendCommand", jedis -> jedis.sendCommand(Command.DEL, "k")),
                Named.of("a script", jedis -> jedis.eval(WRITE)),
                Named.of("a pipeline that is read", jedis -> {
                    try (var pipeline = jedis.pipelined()) {
                        pipeline.set("k", "v");
                    }
                }),
                Named.of("a pipeline that is left", jedis -> jedis.pipelined().set("k", "v")),
                Named.of("two pipelines that are left", jedis -> {
                    jedis.pipelined().set("k", "v");
                    jedis.pipelined().set("k", "v");
                }),
                Named.of("a transaction that is left", jedis -> jedis.multi().set("k", "v")),
                Named.of("a transaction", jedis -> {
                    var transaction = jedis.multi();
                    transaction.set("k", "v");
                    transaction.exec();
                }),
                Named.of("a script in a transaction", jedis -> {
                    var transaction = jedis.multi();
                    transaction.eval(WRITE);
                    transaction.exec();
                }));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void oneRefusedWriteMovesThePoolToTheNewPrimary(Consumer<Jedis> write) {
        failOver(first, second);
        try (PoolEntry<Jedis> entry = pool.borrow()) {
            var unused = catchThrowable(() -> write.accept(entry.resource())); // Some ways hide the refusal.
        }

        assertThat(refusedWrites()).isZero();
        administer(second, admin -> assertThat(admin.get("n")).isEqualTo("16"));
    }

    @Test
    void soDoesAFailoverInTheMiddleOfATransaction() {
        pool.run(jedis -> {
            jedis.sendCommand(Command.MULTI);
            jedis.sendCommand(Command.SET, "k", "v");
            failOver(first, second);
            assertThatThrownBy(() -> jedis.sendCommand(Command.EXEC)).hasMessageContaining("READONLY");
        });

        assertThat(refusedWrites()).isZero();
    }

    @Test
    void eachLaterFailoverCostsOneWriteToo() {
        for (int round = 0; round < 2; round++) {
            failOver(first, second);
            assertThat(refusedWrites()).isOne();
            pass(1);
            failOver(second, first);
            assertThat(refusedWrites()).isOne();
            pass(1);
        }
    }

    @Test
    void aConnectionThatWasBorrowedMeanwhileFinishesItsPipelineAndIsReplaced() {
        port = second.port();
        administer(second, Jedis::replicaofNoOne);
        List<PoolEntry<Jedis>> held = Stream.generate(pool::borrow).limit(SIZE).toList();
        demote(first, second);
        assertThatThrownBy(() -> held.get(0).resource().incr("n")).hasMessageStartingWith("READONLY");
        administer(first, Jedis::replicaofNoOne);
        held.get(1).resource().pipelined().set("k", "v");
        held.forEach(PoolEntry::close);

        administer(first, admin -> assertThat(admin.get("k")).isEqualTo("v"));
        assertThat(refusedWrites()).isZero();
        administer(first, admin -> assertThat(admin.get("n")).isNull());
    }

    @Test
    void aSingleConnectionFollowsToo() {
        try (var single = new SingleConnection<>(adapter(), policy())) {
            single.get().incr("n");
            failOver(first, second);

            assertThatThrownBy(() -> single.get().incr("n")).hasMessageStartingWith("READONLY");
            assertThat(single.get().incr("n")).isOne();
        }
    }

    @Test
    void aPoolThatStaysOnAReplicaMakesNoStormAndFindsTheNextPrimary() {
        administer(second, Jedis::replicaofNoOne);
        demote(first, second);
        connects.set(0);
        for (int seconds = 0; seconds < 5; seconds++, pass(1)) {
            assertThat(refusedWrites()).isEqualTo(4 * SIZE);
            assertThat(pool.<Boolean, RuntimeException>call(jedis -> jedis.exists("k")))
                    .isFalse();
        }
        assertThat(connects).hasValue(SIZE);

        port = second.port();
        refusedWrites();
        pass(1);
        assertThat(refusedWrites()).isLessThanOrEqualTo(SIZE);
        assertThat(refusedWrites()).isZero();
    }

    @Test
    void aScriptsRefusalIsKnownInTheWordsOfRedis6() throws IOException {
        String refusal =
                "-ERR Error running script (call to f_0): @user_script:1: @user_script: 1: -READONLY You can't";
        try (var old = new ScriptedRedis("EVAL", refusal)) {
            port = old.port();
            pool.rotate();
            assertThatThrownBy(() -> pool.run(jedis -> jedis.eval(WRITE))).hasMessageContaining("READONLY");
            port = first.port();

            assertThat(refusedWrites()).isZero();
        }
    }

    @Test
    void anotherErrorReplacesNothing() {
        pool.run(jedis -> jedis.set("n", "READONLY "));

        assertThat(refusedWrites()).isEqualTo(4 * SIZE);
        assertThat(connects).hasValue(SIZE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-ERR unknown command 'HELLO'", "+OK", ScriptedRedis.HANG_UP})
    void aServerThatCannotSayItsRoleStillServes(String reply) throws IOException {
        try (var proxy = new ScriptedRedis("HELLO", reply)) {
            failOver(first, second);
            port = proxy.port();
            assertThatThrownBy(() -> pool.run(jedis -> jedis.incr("n"))).hasMessageStartingWith("READONLY");

            assertThat(pool.<String, RuntimeException>call(jedis -> jedis.set("k", "v")))
                    .isEqualTo("OK");
        }
    }
}
