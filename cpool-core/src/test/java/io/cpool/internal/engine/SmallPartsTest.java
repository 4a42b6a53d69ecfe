package io.cpool.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionInfo;
import io.cpool.LimitReason;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The engine's parts that stand alone. */
class SmallPartsTest {

    @Test
    void theUsualTimeIsTheMedianOfTheLastFive() {
        var time = new MedianTime();
        LongStream.of(30, 10, 900, 20, 40).forEach(time::add);
        assertThat(time.nanos()).isEqualTo(30);

        LongStream.of(800, 700).forEach(time::add);
        assertThat(time.nanos()).isEqualTo(700);
    }

    @Test
    void aKeyThatHasEndedAddsOnlyItsRunningTotals() {
        var key = new Counts(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, LimitReason.STALLED);

        assertThat(Counts.empty(99, 0, 0, 0).plus(key, false).plus(key, true))
                .isEqualTo(new Counts(1, 2, 3, 99, 5, 6, 7, 8, 18, 20, 22, 24, 26, 28, 30, 99, LimitReason.POLICY));
    }

    @Test
    void aCallThatIsInterruptedBeforeItStartsSeesThatAndItsWorkerDoesNot() {
        var sawInterrupt = new AtomicBoolean();
        var call = new AdapterCall(AdapterCall.Kind.CREATE, 1, 0) {
            @Override
            void perform() {
                sawInterrupt.set(Thread.currentThread().isInterrupted());
            }

            @Override
            ConnectionInfo describe(long now) {
                throw new UnsupportedOperationException();
            }
        };
        call.interrupt();
        call.run();

        assertThat(sawInterrupt).isTrue();
        assertThat(Thread.interrupted()).isFalse();
    }
}
