package io.cpool.jdbc.internal.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.LimitReason;
import io.cpool.PoolStats;
import io.cpool.internal.engine.Counts;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberTest {

    @ParameterizedTest
    @CsvSource({"0, 0, false", "2, 1, false", "2, 0, true"})
    void belowItsLimitAReplicaIsFullOnlyIfItOpensNothingForItsQueue(int waiting, int opening, boolean full)
            throws Exception {
        var sevenOfTen = new Counts(7, 0, 7, 50, waiting, opening, 0, 0, 7, 0, 7, 0, 0, 0, 0, 10, LimitReason.POLICY);
        var constructor = PoolStats.class.getDeclaredConstructor(Counts.class);
        constructor.setAccessible(true);

        assertThat(Member.isFull(constructor.newInstance(sevenOfTen))).isEqualTo(full);
    }
}
