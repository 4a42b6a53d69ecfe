package io.cpool.jdbc.internal.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeftoversTest {
    private static final Map<String, Integer> KINDS = Map.of(
            "FIRST", Leftovers.READS_FIRST,
            "GENERATES", Leftovers.GENERATES,
            "ID", Leftovers.READS_ID,
            "SEQUENCE", Leftovers.READS_SEQUENCE,
            "SESSION", Leftovers.NEEDS_SESSION);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                       | SELECT identity, currval, next, previous, session_id, 'lastval()' FROM t
            GENERATES                | INSERT INTO t VALUES (1)
            GENERATES                | WITH a AS (INSERT INTO t VALUES (1)) SELECT 1
            ~~                       | SELECT insert('a', 1, 1, 'b')
            GENERATES                | SELECT NEXT VALUE FOR s
            GENERATES                | SELECT LAST_INSERT_ID(5)
            FIRST ID                 | SELECT LAST_INSERT_ID()
            FIRST ID                 | SELECT @@identity
            FIRST ID                 | SELECT @@SESSION.last_insert_id
            FIRST ID                 | SELECT @@local.identity
            FIRST ID                 | SELECT scope_identity()
            FIRST SEQUENCE           | SELECT currval('s')
            FIRST SEQUENCE           | SELECT s.currval
            FIRST SEQUENCE           | SELECT PREVIOUS VALUE FOR s
            FIRST GENERATES ID       | INSERT INTO t VALUES (LAST_INSERT_ID())
            GENERATES ID             | INSERT INTO t VALUES (1); SELECT LAST_INSERT_ID()
            GENERATES SEQUENCE       | SELECT nextval('s'), currval('s')
            GENERATES SEQUENCE       | INSERT INTO t VALUES (1) RETURNING lastval()
            SESSION                  | SELECT pg_backend_pid()
            SESSION                  | SELECT SQL_CALC_FOUND_ROWS 1
            ~~                       | CREATE TRIGGER g AFTER INSERT ON t SET @a = LAST_INSERT_ID()
            ~~                       | ALTER TABLE t ALTER n SET DEFAULT nextval('s')
            FIRST ID                 | SELECT event, LAST_INSERT_ID() FROM t
            """)
    void idsAndSequences(String expected, String sql) {
        int found = Leftovers.in(sql, Set.of());
        assertThat(KINDS.keySet().stream()
                        .filter(kind -> (found & KINDS.get(kind)) != 0)
                        .sorted()
                        .collect(joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            true  | UPDATE t SET n = 1             | SELECT ROW_COUNT()
            false | ~~                             | SELECT ROW_COUNT()
            true  | ~~                             | SELECT row_count, found_rows, warning_count FROM t
            true  | ~~                             | UPDATE t SET n = 1; SELECT ROW_COUNT()
            true  | SELECT 1                       | SELECT FOUND_ROWS()
            true  | WITH a AS (SELECT 1) SELECT 1  | SELECT FOUND_ROWS()
            false | UPDATE t SET n = 1             | SELECT FOUND_ROWS()
            true  | DELETE t                       | SHOW WARNINGS
            true  | INSERT t VALUES (1)            | GET DIAGNOSTICS @n = NUMBER
            true  | SELECT (1) FROM t              | SELECT @@warning_count
            false | SELECT 1                       | SELECT @@warning_count
            false | SELECT 1 FROM dual             | SHOW WARNINGS
            false | SELECT 1 FROM (SELECT 1) a     | SHOW WARNINGS
            false | SELECT EXTRACT(DAY FROM now()) | SHOW WARNINGS
            true  | ~~                             | SHOW TABLES
            """)
    void countsAndWarningsAreOwnOnlyAfterATextThatReplacedThem(boolean own, String earlier, String later) {
        int missing = Leftovers.needs(Leftovers.in(later, Set.of())) & ~Leftovers.in(earlier, Set.of());
        assertThat(missing == 0).isEqualTo(own);
    }
}
