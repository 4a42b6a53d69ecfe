package io.cpool.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeoutsTest {

    @ParameterizedTest
    @CsvSource({"PT0S, 0", "PT0.000000001S, 1", "PT0.0015S, 2", "PT2S, 2000", "PT9223372036854775807S, 2147483647"})
    void onlyZeroBecomesNoLimitAndNothingOverflows(Duration limit, int millis) {
        assertThat(Timeouts.millis(limit)).isEqualTo(millis);
    }
}
