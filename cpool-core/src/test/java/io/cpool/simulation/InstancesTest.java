package io.cpool.simulation;

import static io.cpool.simulation.Run.ms;
import static io.cpool.simulation.Run.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.Sizing;
import io.cpool.simulation.Server.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Real adaptive pools on one server that thrashes, whose clients ask again as soon as they are done. Some holds outlast the
 * bypass window, so clients wait for probes, and a pool can have more connections than clients.
 */
@Tag("slow")
class InstancesTest extends Quiet {
    private static final double TARGET = 0.85;
    private static final long WORK = ms(0.5);

    private final Run run = new Run(Long.getLong("cpool.test.seed", 0));
    private long served;
    private long end;

    InstancesTest() {
        run.server.cores = 4;
        run.server.contention = 0.03;
        run.server.connectTime = ms(100);
        run.server.connectSpread = 10;
        run.server.probeWork = WORK / 2;
    }

    /** Pools that start at different times of day have opened more or fewer connections by their first trial. */
    @ParameterizedTest
    @CsvSource({"4, 50, 0.3", "4, 50, 1.2", "4, 50, 2.0", "4, 200, 0.3", "1, 50, 1.2"})
    void theyComeDownToWhatTheServerDoesBest(int pools, int clientsOfEach, double start) {
        start(pools, clientsOfEach, seconds(start));

        assertThat(shareOfBestFrom(seconds(start + 30))).isGreaterThan(TARGET);
    }

    @Test
    void theyComeDownAgainAfterAPauseHasSentThemToTheirCeilings() {
        start(4, 50, 0);
        run.disturb(run.server, Server.State.PAUSED, seconds(20), seconds(20.5));

        assertThat(shareOfBestFrom(seconds(40))).isGreaterThan(TARGET);
    }

    @Test
    void connectionsThatAreHeldForGoodDoNotKeepThemUp() {
        ConnectionPool<Session> leaking = start(4, 150, ms(1)).get(0);
        for (int i = 0; i < 30; i++) {
            run.world.at(0, leaking::borrow);
        }

        assertThat(shareOfBestFrom(seconds(50))).isGreaterThan(TARGET);
    }

    private List<ConnectionPool<Session>> start(int pools, int clientsOfEach, long time) {
        var policy = PoolPolicy.builder().maximumPoolSize(100).sizing(Sizing.ADAPTIVE);
        List<ConnectionPool<Session>> started = new ArrayList<>();
        for (int i = 0; i < pools; i++) {
            ConnectionPool<Session> pool = run.newPool(policy);
            for (int client = 0; client < clientsOfEach; client++) {
                run.world.at(time, () -> request(pool));
            }
            started.add(pool);
        }
        return started;
    }

    private void request(ConnectionPool<Session> pool) {
        var unused = pool.borrowAsync().thenAccept(entry -> {
            long work = (long) (WORK * run.random.nextExponential());
            run.server.query(entry.resource(), work, () -> {
                entry.close();
                if (run.world.now() < end) {
                    served++;
                    request(pool);
                }
            });
        });
    }

    private double shareOfBestFrom(long time) {
        long length = seconds(4.4);
        end = time + length;
        run.world.at(time, () -> served = 0);
        run.world.runUntil(() -> run.world.now() >= end);
        return served * WORK / (run.server.cores * length);
    }
}
