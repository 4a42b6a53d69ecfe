package io.cpool.adapter.jedis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.adapter.jedis.internal.LoginFailures;
import io.cpool.adapter.jedis.internal.RedisUrl;
import io.cpool.testing.FaultProxy;
import io.cpool.testing.JedisFactory;
import io.cpool.testing.TestServer;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JedisConnectionFactoryTest {

    private static TestServer server() {
        return TestServer.shared(TestServer.Kind.REDIS);
    }

    private static JedisConnectionFactory.Builder builder(int port) {
        return JedisConnectionFactory.builder("redis://127.0.0.1:" + port).password(server().password());
    }

    @Test
    void readsEachPartOfAUrl() {
        assertThat(RedisUrl.parse("redis://my_redis")).isEqualTo(new RedisUrl(false, null, null, "my_redis", 6379, 0));
        assertThat(RedisUrl.parse("rediss://zoë:p%C3%A9+a:@/s@[::1]:7000/3"))
                .isEqualTo(new RedisUrl(true, "zoë", "pé+a:@/s", "::1", 7000, 3));
        assertThat(RedisUrl.parse("redis://:sésame@h/")).isEqualTo(RedisUrl.parse("redis://sésame@h"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "h:6379",
                "http://:sésame@h",
                "redis://:sésame",
                "redis://:sésame@h:70000",
                "redis://:sésame@h/x",
                "redis://:sésame%@h",
                "redis://h?password=sésame"
            })
    void refusesABadUrlWithoutQuotingIt(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new JedisConnectionFactory(url))
                .withMessageContaining("Redis URL")
                .withMessageNotContaining("sésame");
    }

    @Test
    void takesJedisOwnSettingsExceptResp3() {
        var address = new HostAndPort(TestServer.HOST, server().port());
        var config = DefaultJedisClientConfig.builder()
                .password(server().password())
                .database(5)
                .clientName("shop");
        try (var pool = new ConnectionPool<>(new JedisConnectionFactory(address, config.build()))) {
            assertThat(pool.call(Jedis::clientInfo))
                    .contains(" db=5 ", " name=shop ")
                    .doesNotContain("resp=3");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> new JedisConnectionFactory(address, config.resp3().build()))
                .withMessageContaining("RESP2");
    }

    @Test
    void aWrongLoginOrDatabaseIsPermanentAndAResetIsNot() {
        int port = server().port();
        for (var wrong : List.of(
                builder(port).password("sésame"),
                builder(port).password(null),
                builder(port).database(99))) {
            JedisConnectionFactory adapter = wrong.build();
            Throwable failure = catchThrowable(adapter::create);
            assertThat(adapter.isPermanent(failure)).as("%s", failure).isTrue();
        }
        try (FaultProxy proxy = server().proxy()) {
            proxy.refuse();
            JedisConnectionFactory adapter = builder(proxy.port()).build();
            Throwable failure = catchThrowable(adapter::create);
            assertThat(failure).isInstanceOf(JedisConnectionException.class);
            assertThat(adapter.isPermanent(failure)).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERR unknown command 'AUTH', with args beginning with: 'sésame-ouv' ",
                "ERR invalid password sésame-ouvre-toi"
            })
    void rule21_aPasswordThatTheServerQuotesIsMasked(String reply) {
        var config =
                DefaultJedisClientConfig.builder().password("sésame-ouvre-toi").build();
        RuntimeException masked = LoginFailures.masked(new JedisDataException(reply), config);

        assertThat(masked)
                .hasMessageContaining("ERR")
                .hasMessageNotContaining("sésame")
                .hasNoCause();
        assertThat(LoginFailures.isPermanent(masked)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "rediss"})
    void aSilentServerEndsCreateAtThePolicysLimit(String scheme) {
        try (FaultProxy proxy = server().proxy()) {
            proxy.swallow();
            var adapter = JedisConnectionFactory.builder(scheme + "://127.0.0.1:" + proxy.port())
                    .readTimeout(ofSeconds(0))
                    .build();
            adapter.configure(PoolPolicy.builder().createTimeout(ofMillis(250)).build());

            assertThatThrownBy(adapter::create).hasRootCauseInstanceOf(SocketTimeoutException.class);
            await().until(() -> proxy.openFlows() == 0);
        }
    }

    @Test
    void aServerThatCannotSaveStillServesReads() throws Exception {
        var probeEachBorrow =
                PoolPolicy.builder().aliveBypassWindow(ofSeconds(0)).build();
        try (var full = new ScriptedRedis(
                        "PING", "-MISCONF Redis is configured to save RDB snapshots, but it's currently unable to");
                var pool = new ConnectionPool<>(builder(full.port()).build(), probeEachBorrow)) {
            Jedis first = pool.call(jedis -> jedis);

            pool.run(jedis -> {
                assertThat(jedis.getConnection()).isSameAs(first.getConnection());
                assertThat(jedis.get("k")).isEqualTo("OK");
            });
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-MISCONF Errors writing to the AOF file: No space left on device, true",
        "-NOPERM this user has no permissions to run the 'ping' command, true",
        "-ERR unknown command 'PING', true",
        "-LOADING Redis is loading the dataset in memory, false",
        "-MASTERDOWN Link with MASTER is down, true",
        "-BUSY Redis is busy running a script, true",
        "-NOAUTH Authentication required., false",
        "-ERR max number of clients reached, false"
    })
    void aRefusedPingCountsOnlyIfOtherCommandsFailToo(String reply, boolean serves) throws Exception {
        try (var scripted = new ScriptedRedis("PING", reply)) {
            var adapter = builder(scripted.port()).build();

            assertThat(catchThrowable(() -> adapter.close(adapter.create())) == null)
                    .isEqualTo(serves);
        }
    }

    @Test
    void aBlockingCommandOutlastsTheReadTimeoutAndNoOtherDoes() throws Exception {
        try (FaultProxy proxy = server().proxy()) {
            var adapter = builder(proxy.port()).readTimeout(ofMillis(200)).build();
            Jedis jedis = adapter.create();
            assertThat(jedis.blpop(0.4, "vide-é")).isNull();
            jedis.getConnection().setTimeoutInfinite();
            adapter.reset(jedis);
            proxy.dropFlows();

            assertThatThrownBy(jedis::ping).hasRootCauseInstanceOf(SocketTimeoutException.class);
            assertThat(adapter.isBroken(jedis)).isTrue();
            adapter.close(jedis);
        }
    }

    @Test
    void resetEndsAtThePolicysLimit() throws Exception {
        try (FaultProxy proxy = server().proxy()) {
            var adapter = builder(proxy.port()).readTimeout(ofSeconds(0)).build();
            adapter.configure(
                    PoolPolicy.builder().validationTimeout(ofMillis(250)).build());
            Jedis jedis = adapter.create();
            jedis.select(1);
            proxy.dropFlows();

            assertThatThrownBy(() -> adapter.reset(jedis)).hasRootCauseInstanceOf(SocketTimeoutException.class);
            adapter.close(jedis);
        }
    }

    @Test
    void abortEndsACallThatHangs() throws Exception {
        var adapter = builder(server().port()).build();
        Jedis jedis = adapter.create();
        long id = jedis.clientId();
        var hung = CompletableFuture.runAsync(() -> jedis.blpop(0, "vide-é"));
        try (Jedis admin = new JedisFactory(server()).create()) {
            await().until(() -> admin.clientList(id).contains("cmd=blpop"));
        }

        adapter.abort(jedis);

        assertThatThrownBy(hung::get)
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(JedisConnectionException.class);
    }
}
