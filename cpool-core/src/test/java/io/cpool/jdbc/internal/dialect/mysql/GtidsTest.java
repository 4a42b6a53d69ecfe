package io.cpool.jdbc.internal.dialect.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.jdbc.internal.dialect.mysql.Gtids.Domains;
import io.cpool.jdbc.internal.dialect.mysql.Gtids.Executed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GtidsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                | ''            | true
            ''                | a:1           | false
            a:1-5             | a:1-5         | true
            a:1-5             | a:1-6         | false
            a:1-3:5-9         | a:1-5         | false
            a:1-9             | a:1-3:5       | true
            'a:1-9,\nb:1'     | 'b:1,\na:1-2' | true
            a:1-9             | 'a:1,b:1'     | false
            a:1-9             | a:1:night:1   | false
            a:1:night:1-9     | a:1-2         | false
            a:1-2:night:1-9   | a:night:4     | true
            """)
    void mySqlsSetsAreComparedWithTheirGapsSourcesAndTags(String replica, String primary, boolean included) {
        assertThat(Executed.parse(replica).includes(Executed.parse(primary))).isEqualTo(included);
    }

    @Test
    void whatAMySqlReplicaWroteItselfDoesNotRankIt() {
        assertThat(Executed.parse("a:1-4:6,own:1-100").amountOf(Executed.parse("a:1-9")))
                .isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                       | ''          | true  | false
            ''                       | 0-1-1       | false | false
            0-1-10                   | 0-1-9       | true  | true
            0-1-9                    | 0-1-9       | true  | false
            0-1-9                    | 0-2-9       | false | true
            0-1-9                    | 0-1-9,1-1-1 | false | false
            0-1-9,7-3-2              | 0-1-9       | true  | false
            0-1-18446744073709551615 | 0-1-9       | true  | true
            """)
    void mariaDbsPositionsAreComparedInEachDomain(String replica, String primary, boolean included, boolean ahead) {
        assertThat(Domains.parse(replica).includes(Domains.parse(primary))).isEqualTo(included);
        assertThat(Domains.parse(replica).isAheadOf(Domains.parse(primary))).isEqualTo(ahead);
    }
}
