package io.cpool;

import static io.cpool.PoolException.Reason.CLOSED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Parts.field;
import static io.cpool.fixture.Threads.spawn;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rule 20. */
class SingleConnectionTest extends PoolFixture {
    private SingleConnection<Conn> single(PoolPolicy.Builder policy) {
        var single = new SingleConnection<>(builder().time(time, time), policy.build());
        use(field(single, "pool"));
        return single;
    }

    @Test
    void rule20_opensOnFirstUseAndThenReturnsTheSameObjectUntouched() {
        adapter = FakeAdapter.resetting(time);
        var single =
                single(size(5).minimumIdle(5).maxUses(1).idleTimeout(seconds(1)).leakTimeout(seconds(1)));
        assertThat(poolThreads).isEmpty();

        assertThat(single.get().number).isEqualTo(1);
        assertThat(single.get().number).isEqualTo(1);
        advance(minutes(20));
        assertThat(adapter.probes()).isZero();
        assertThat(single.get().number).isEqualTo(1);

        assertThat(conn(1).resets).hasValue(0);
        assertThat(adapter.attempts).hasValue(1);
        assertThat(stats().leaks()).isZero();
        single.close();
    }

    @ParameterizedTest
    @EnumSource(Heartbeat.class)
    void rule20_probesPastTheBypassWindowAndReplacesADeadConnection(Heartbeat heartbeat) {
        var single = single(size(1).heartbeat(heartbeat));
        single.get().dead = true;
        advance(ms(499));
        assertThat(single.get().number).isEqualTo(1);
        advance(ms(500));

        assertThat(single.get().number).isEqualTo(heartbeat == Heartbeat.NONE ? 1 : 2);
        single.close();
    }

    @Test
    void rule20_replacesPastTheLifetimeButNotBehindTheWorkersBack() {
        var single = single(size(1).maxLifetime(minutes(1)));
        single.get();
        advance(minutes(2));
        assertThat(open()).containsExactly(1);

        assertThat(single.get().number).isEqualTo(2);
        assertThat(open()).containsExactly(2);
        single.close();
    }

    @Test
    void dropClosesAndAbandonDoesNot() {
        var single = single(size(1));
        single.drop();
        single.get();
        single.drop();
        assertThat(open()).isEmpty();

        single.get().abandoned = true;
        adapter.live.decrementAndGet();
        single.abandon();
        assertThat(single.get().number).isEqualTo(3);
        single.close();
        assertThat(adapter.open()).containsExactly(2);
    }

    @Test
    void recoversAfterAFailedGet() {
        var single = single(size(1));
        adapter.onCreate = FakeAdapter.fail(new FakeAdapter.WrongPassword());
        failureOf(spawn("worker", single::get), UNAVAILABLE);
        adapter.heal();
        advance(seconds(2));

        assertThat(single.get().number).isEqualTo(1);
        single.close();
    }

    @Test
    void closeIsFinalAndMayBeRepeated() {
        var single = new SingleConnection<>(adapter);
        single.get();
        single.close();
        assertThat(adapter.open()).isEmpty();

        single.close();
        failureOf(spawn("worker", single::get), CLOSED);
        assertThat(conn(1).ends).hasValue(1);
    }
}
