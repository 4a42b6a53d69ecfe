package io.cpool.jdbc.internal.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.Effects.Overwrite;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first column lists, sorted: kinds of change, settings, function() and procedure!, and = for an overwrite. */
class GrammarTest {
    private static final List<String> PRODUCTS =
            List.of("PostgreSQL", "MySQL", "H2", "SQLite", "Microsoft SQL Server", "Oracle", "Other");
    private static final Map<String, Integer> KINDS = Map.ofEntries(
            Map.entry("LOCK", Change.LOCKS),
            Map.entry("TEMP", Change.TEMPORARY),
            Map.entry("LISTEN", Change.LISTENING),
            Map.entry("CURSOR", Change.CURSORS),
            Map.entry("PREPARE", Change.PREPARED),
            Map.entry("SETTINGS", Change.ANY_SETTING),
            Map.entry("ANY", Change.ANYTHING),
            Map.entry("FINAL", Change.IRREVERSIBLE),
            Map.entry("TX", Change.TRANSACTION),
            Map.entry("ISOLATION", Change.ISOLATION),
            Map.entry("SCHEMA", Change.SCHEMA),
            Map.entry("RO", Change.ASKS_READ_ONLY),
            Map.entry("MOVE", Change.OUTDATES),
            Map.entry("DDL", Change.REDEFINES));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            -         | SELECT 1
            -         | UPDATE t SET a = 1;
            ANY TX    | SELECT 1;set x = 1
            ANY       | ;; /* a */ Alter /* b */ SESSION SET x = 1
            -         | ALTER TABLE session ADD x INT
            ANY       | uSe[other]
            -         | SETTLE
            ISOLATION | SET TRANSACTION ISOLATION LEVEL SNAPSHOT
            RO        | SET TRANSACTION READ ONLY
            TX        | SAVEPOINT a
            -         | {call p(?)}
            TEMP      | DECLARE GLOBAL TEMPORARY TABLE t (n INT) NOT LOGGED
            TEMP      | CREATE VOLATILE TABLE t (n INT)
            TEMP      | CREATE MULTISET VOLATILE TABLE t (n INT)
            TEMP      | SELECT * FROM a INTO TEMP b
            TEMP      | CREATE TABLE #t (n INT)
            -         | INSERT INTO temp VALUES (1)
            ANY       | DATABASE other
            -         | SELECT ';SET x', ";SET x" /* ;SET x */ -- ;SET x
            -         | SELECT 'it''s; SET x
            """)
    void generic(String expected, String sql) {
        check("Other", expected, sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            TX                 | begin;
            RO TX              | BEGIN READ ONLY
            MOVE TX x          | BEGIN; SET x = 1
            TX                 | COMMIT AND CHAIN
            -                  | COMMIT
            -                  | COMMIT WORK AND NO CHAIN; ROLLBACK AND NO CHAIN
            MOVE               | SET LOCAL x = 1; SET CONSTRAINTS ALL DEFERRED; SET TRANSACTION ISOLATION LEVEL SERIALIZABLE
            MOVE y             | SET LOCAL x = 1; SET y = 2
            = local.x          | SET local.x = 1
            = app.tenant       | SET SESSION "App"."Tenant" TO 'a';
            app.tenant         | SET app.tenant = 'a'; SELECT 1
            app.tenant         | SET app.tenant FROM CURRENT
            app.tenant         | RESET app.tenant
            RO default_transaction_read_only | SET default_transaction_read_only = on
            MOVE timezone      | SET TIME ZONE 'UTC'
            MOVE search_path   | SET SCHEMA 'a'
            = search_path      | set search_path = a, b
            = MOVE search_path | SET SEARCH_PATH = a
            MOVE search_path   | RESET search_path
            = MOVE search_path | SELECT set_config('search_path', ?, false)
            MOVE               | SET LOCAL search_path = a
            MOVE               | SELECT set_config('search_path', ?, true)
            MOVE               | SET LOCAL ROLE reader
            MOVE role          | SET SESSION ROLE reader
            MOVE SETTINGS      | SET SESSION AUTHORIZATION reader
            SETTINGS           | RESET ALL
            SETTINGS           | UPDATE pg_catalog.pg_settings SET setting = '1' WHERE name = 'work_mem'
            ANY                | SET "ünï.x" = 1
            ANY                | DISCARD ALL
            = MOVE x           | /* a /* b */ SELECT */ SET x = 1
            -                  | SELECT $a$ $$; SET x $a$, $$;SET x$$, $1, a$b
            MOVE x             | SELECT $1, a$b$; SET x = $b$
            MOVE x             | SELECT 'a\\'; SET x = 1
            -                  | SELECT E'a''\\'; SET x = 1'
            MOVE x             | SELECT 1 # 2; SET x = 1
            = app.tenant       | select "pg_catalog"."set_config"('app.tenant', ?, false)
            MOVE a f()         | SELECT pg_catalog.SET_CONFIG('a', f(true), false)
            a.b current_setting() | SELECT set_config('a.b', current_setting('a.b'), false)
            a.b                | SELECT set_config('a.b', ?, false) WHERE false
            a.b                | SELECT set_config('a.b', ?, ?)
            SETTINGS           | SELECT set_config(?, ?, ?)
            MOVE lower() pg_advisory_xact_lock() | SELECT set_config('a', lower(?), TRUE), pg_advisory_xact_lock(1)
            = a.b              | SELECT set_config('a.b'::text, ?::varchar, false)
            SETTINGS           | SELECT set_config('a.bc'::varchar(3), ?, false)
            SETTINGS           | SELECT set_config('a.b' || 'c', ?, false)
            MOVE a             | SELECT set_config('a', set_config('b', 'c', true), false)
            SETTINGS           | WITH u AS (UPDATE ONLY pg_settings SET setting = '1') SELECT 1
            LOCK               | SELECT pg_catalog."pg_try_advisory_lock" (1)
            TEMP               | SELECT 1 INTO TEMP t
            TEMP               | SELECT 1 INTO LOCAL TEMP t
            TEMP               | SELECT 1 INTO pg_temp.t
            TEMP               | CREATE TABLE "pg_temp".x AS SELECT 1
            TEMP search_path   | SET search_path = pg_temp
            -                  | INSERT INTO temp VALUES (1)
            nextval() now()    | INSERT INTO public.t (a, b) VALUES (nextval('s'), now())
            TEMP               | CREATE LOCAL TEMPORARY TABLE t AS SELECT 1
            MOVE               | CREATE TEMP TABLE t ON COMMIT DROP AS SELECT 1
            CURSOR             | DECLARE c CURSOR WITH HOLD FOR SELECT 1
            -                  | DECLARE c CURSOR FOR SELECT 1; LOCK TABLE t
            LISTEN             | listen news
            PREPARE            | PREPARE p AS SELECT 1
            FINAL              | LOAD 'auto_explain'
            set_tenant()       | select set_tenant('a')
            app.f()            | SELECT * FROM "app".f (1)
            f()                | (SELECT f())
            count() f()        | WITH a AS (SELECT f()) SELECT count(*) FROM a WHERE 1 IN (1)
            app.p!             | CALL app.p(1)
            p!                 | {call p}
            f()                | {? = call f(?)}
            LOCK               | {call pg_advisory_lock(1)}
            a.b                | {? = call pg_catalog.set_config('a.b', ?, false)}
            SETTINGS           | SELECT set_config($$a.b$$, 'x', false)
            RO                 | SELECT set_config('transaction_read_only', 'on', true)
            database() to_date() | SELECT database(), to_date(?, ?)
            set()              | SELECT set('a')
            select()           | SELECT "select"('a')
            f()                | SELECT DISTINCT ON (a) f(b) FROM t
            f() operator()     | SELECT 1 OPERATOR(pg_catalog.+) f(b)
            f()                | DELETE FROM t USING f(1) RETURNING a[1:2]
            f()                | SELECT a[1:f(2)], b::c(3), d::e.g(4)
            f()                | DELETE FROM t RETURNING WITH (OLD AS o) f(o.n)
            f()                | SELECT * FROM t, f(a) AS (n int)
            -                  | WITH a (n) AS (SELECT 1), b (n) AS (SELECT 1) SELECT * FROM (VALUES (1)) v (n)
            !                  | EXPLAIN ANALYZE EXECUTE p
            !                  | EXPLAIN (ANALYZE, FORMAT JSON) EXECUTE p (1)
            f()                | EXPLAIN (SELECT f())
            TEMP               | EXPLAIN ANALYZE VERBOSE CREATE TEMP TABLE t AS SELECT 1
            !                  | CREATE TABLE t AS EXECUTE p
            ! standard_conforming_strings | SET standard_conforming_strings TO off; SELECT 1
            !                  | DO $$ BEGIN END $$
            !                  | EXECUTE p
            DDL                | DROP FUNCTION f
            DDL                | CREATE OR REPLACE FUNCTION f RETURNS int
            f()                | ALTER TABLE t ALTER n TYPE int USING f(n)
            -                  | ALTER INDEX i SET (fillfactor = 70)
            PREPARE            | DEALLOCATE p
            MOVE client_encoding | SET NAMES 'UTF8'
            MOVE xmloption     | SET XML OPTION DOCUMENT
            default_transaction_deferrable default_transaction_isolation default_transaction_read_only | SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE
            SETTINGS           | RESET a.a123456789b123456789c123456789d123456789e123456789f123456789g123
            TEMP               | SELECT 1 INTO GLOBAL TEMPORARY t
            TEMP               | SELECT 1 INTO TEMPORARY t
            -                  | SELECT 1 INTO t
            !                  | EXPLAIN EXPLAIN SELECT 1
            p!                 | {? = call p}
            -                  | SELECT INTERVAL '1' DAY (3), $a$1$a$ x (3)
            -                  | SELECT E'a' 'b\\'; SET x = 1'
            MOVE x             | SELECT E'a', "b\\"; SET x = 1
            MOVE x             | SELECT date'a\\'; SET x = 1
            größe()            | SELECT größe(1)
            f€()               | SELECT f€(1)
            """)
    void postgresql(String expected, String sql) {
        check("PostgreSQL", expected, sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MOVE x        | SET LOCAL x = 1
            = @x          | SET@x=1
            = @a.b @c     | SET @a.b := 'x', @`c` = ?
            @a            | SET @a = @a + 1
            @a            | SET @a = @b
            @a @b f()     | SET @a = f(1, @b := 2)
            @a MOVE x y   | SET @@session.x = '', @a = 1, @@y = 2
            -             | SET GLOBAL x = 1, @@global.y = 2
            TX            | SET autocommit = 0
            MOVE SETTINGS | SET NAMES latin1
            MOVE SETTINGS | SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE
            MOVE SETTINGS | SET ROLE r
            RO TX         | SET TRANSACTION READ ONLY
            MOVE x        | /*M!100100 SET x = 1 */
            @x            | /*M!999999 SET @x = 1 */
            @x            | SET @x = NULL
            MOVE SETTINGS | SET sql_mode = 'ANSI'
            TX            | COMMIT
            database() nextval() | SELECT nextval('s'), database()
            .now() .sum() if() | SELECT `now`(), sum (1), if (1, 2, 3)
            a.now()       | SELECT a.now()
            $database     | DROP DATABASE other
            $database     | CREATE OR REPLACE SCHEMA other
            -             | CREATE DATABASE other; DROP TABLE t
            TEMP          | CREATE OR REPLACE TEMPORARY TABLE t SELECT 1
            f()           | REPLACE INTO t (n) VALUES (f(1))
            @n            | GET DIAGNOSTICS @n = NUMBER
            !             | EXECUTE p
            FINAL         | SET RESOURCE GROUP g
            ANY           | SET timestamp = 1
            @a @b f()     | SET @a = f((1), 2), @b = 3
            -             | SET STATEMENT max_statement_time = 1 FOR SELECT @@version, @x
            LOCK          | SET STATEMENT max_statement_time = 1 FOR SELECT GET_LOCK('a', 0)
            -             | SELECT 'a\\'; SET x = 1', `;SET` # ;SET x
            MOVE x        | SELECT 1--1; SET x = 1
            MOVE x        | /* /* */ SET x = 1
            -             | SELECT 1 -- ; SET x = 1
            -             | SELECT "a\\"; SET x = 1"
            MOVE x        | /*!50000 */ SET x = 1
            -             | SELECT 2 */* ; SET x = 1 */ 3
            @x @y         | SELECT 1, 2 INTO @x, @y
            @x            | SELECT @x := @y
            @out p!       | CALL p(@out)
            $database MOVE | USE other
            ANY           | LOCK TABLES t WRITE
            TX            | XA START 'a'
            f()           | {? = call f()}
            f()           | DO f()
            ! TX          | BEGIN NOT ATOMIC SELECT 1
            now()         | INSERT INTO t (a) VALUES (NOW()) ON DUPLICATE KEY UPDATE a = VALUES(a)
            """)
    void mysql(String expected, String sql) {
        check("MariaDB", expected, sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            H2     | SETTINGS  | SELECT @x := 1
            H2     | SETTINGS  | SELECT SET(@x, 1)
            H2     | -         | SELECT 1 // ;SET @x = 1
            H2     | FINAL     | SET LAZY_QUERY_EXECUTION 1
            H2     | ISOLATION | SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE
            SQLite | SETTINGS  | PRAGMA foreign_keys = ON
            SQLite | SETTINGS  | PRAGMA main.foreign_keys(OFF)
            SQLite | -         | PRAGMA foreign_keys; PRAGMA main.table_info(t)
            SQLite | TEMP      | CREATE TABLE [temp].x (n)
            SQLite | ANY       | SELECT 1 AS [it's]; ATTACH ':memory:' AS m
            Oracle | TEMP      | CREATE PRIVATE TEMPORARY TABLE ora$ptt_t (n INT)
            Oracle | -         | CREATE GLOBAL TEMPORARY TABLE t (n INT)
            Oracle | -         | BEGIN p(q'[it's; ALTER SESSION]'); END;
            Oracle | ANY       | BEGIN p(q'[it's]', nq'!it's!', q'<'>'); DBMS_SESSION.SET_ROLE(?); END;
            Oracle | ANY       | BEGIN p('[a'); DBMS_SESSION.SET_ROLE(?); END;
            Oracle | SCHEMA    | ALTER SESSION SET CURRENT_SCHEMA = a
            Oracle | ANY       | ALTER SESSION SET CURRENT_SCHEMA = a TIME_ZONE = 'UTC'
            Oracle | ANY       | SET ROLE a
            Oracle | -         | BEGIN DBMS_SESSION.SLEEP(1); dbms_lock.sleep(1); END;
            Oracle | ANY       | {call dbms_application_info.set_client_info(?)}
            Oracle | ANY       | BEGIN EXECUTE IMMEDIATE q'[ALTER SESSION SET x = 'a']'; END;
            Oracle | ANY       | {call sys.DBMS_SESSION.SET_IDENTIFIER(?)}
            Oracle | ANY       | BEGIN NULL; dbms_session.set_context('a', 'b', 'c'); END;
            Oracle | ANY       | BEGIN EXECUTE IMMEDIATE 'alter session set x = 1'; END;
            Microsoft SQL Server | TEMP      | CREATE TABLE #t (n INT)
            Microsoft SQL Server | TEMP      | SELECT 1 n INTO [#t]
            Microsoft SQL Server | ANY       | EXECUTE AS USER = 'a'
            Microsoft SQL Server | ANY       | OPEN SYMMETRIC KEY k DECRYPTION BY CERTIFICATE c
            Microsoft SQL Server | ANY       | EXEC sys.[sp_set_session_context] 'a', 1
            Microsoft SQL Server | ANY       | sp_getapplock 'a', 'Exclusive', 'Session'
            Microsoft SQL Server | ANY TX    | SELECT 1 AS [it's]]] SET NOCOUNT ON
            Microsoft SQL Server | ANY       | OPEN MASTER KEY DECRYPTION BY PASSWORD = ?
            Microsoft SQL Server | -         | OPEN c
            Microsoft SQL Server | ANY       | SETUSER 'a'
            Microsoft SQL Server | ANY       | SET CONTEXT_INFO 0x01
            Microsoft SQL Server | ANY       | EXEC sp_getapplock @Resource = ?, @LockOwner = 'Session'
            Microsoft SQL Server | ISOLATION | SET TRANSACTION ISOLATION LEVEL SNAPSHOT
            Microsoft SQL Server | TX        | IF 1 = 1 BEGIN TRAN
            Microsoft SQL Server | CURSOR    | DECLARE c CURSOR FOR SELECT 1
            Microsoft SQL Server | CURSOR    | DECLARE c SCROLL CURSOR FOR SELECT 1
            Microsoft SQL Server | TEMP      | CREATE TABLE tempdb..#t (n INT)
            Microsoft SQL Server | TEMP      | INSERT t VALUES (1) SELECT 1 n INTO dbo.#t
            Microsoft SQL Server | -         | INSERT INTO ##t VALUES (1)
            Microsoft SQL Server | ANY       | EXEC sp_executesql N'EXEC sp_set_session_context ''a'', 1'
            Microsoft SQL Server | -         | EXEC sp_getapplock @Resource = ?, @LockMode = 'Shared', @LockOwner = N'Transaction'
            Microsoft SQL Server | -         | DECLARE @x int; SET @x = 1; BEGIN SELECT @x END
            Microsoft SQL Server | -         | UPDATE t SET language = 1 UPDATE t SET t.a = 1 UPDATE t SET a += 1
            """)
    void others(String product, String expected, String sql) {
        check(product, expected, sql);
    }

    @Test
    @Timeout(60)
    void anyTextIsReadToItsEndAndHidesNoLeadingChange() {
        List<String> parts =
                List.of(("'|\"|`|[|]|$|$$|\\|/*|*/|/*!|--|#|\n|;| |E|q|SET |CREATE |TEMP |COMMIT |set_config|(|)|,|.|@"
                                + "|TRANSACTION |😀|CALL |{|?|=|PRAGMA |INSERT |INTO |STATEMENT |FOR |SELECT ")
                        .split("\\|", -1));
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            StringBuilder sql = new StringBuilder("\uFEFF\t-- c\r\nSET x y;");
            random.ints(random.nextInt(12), 0, parts.size()).forEach(part -> sql.append(parts.get(part)));
            for (String product : PRODUCTS) {
                Effects effects = Dialects.ofProduct(product).grammar().read(sql.toString());
                assertThat(effects.leavesNothing()).as("%s: %s", product, sql).isFalse();
            }
        }
    }

    /** At this size, quadratic work takes minutes. The benchmark has the times. */
    @ParameterizedTest
    @Timeout(60)
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT 0, | f#(1),
            SELECT    | f#(
            SELECT    | set_config('a.b#',
            ~~        | SET @v# = 1, v# = 1;
            ~~        | CALL p#(a, b);
            ~~        | SET STATEMENT a = # FOR
            ~~        | EXPLAIN
            """)
    void aLongTextIsReadToItsEnd(String start, String repeated) {
        StringBuilder sql = new StringBuilder(start);
        for (int i = 0; i < 160_000; i++) {
            sql.append(' ').append(repeated.replace("#", Integer.toString(i)));
        }
        sql.append("; SET last = 1");
        for (String product : List.of("PostgreSQL", "MySQL")) {
            assertThat(Dialects.ofProduct(product)
                            .grammar()
                            .read(sql.toString())
                            .settings()
                            .contains("last"))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PostgreSQL           | "set_config"(
            Microsoft SQL Server | table.
            Microsoft SQL Server | [sp_getapplock]
            """)
    void soIsOneOfQuotedOrQualifiedNames(String product, String repeated) {
        Effects effects = Dialects.ofProduct(product).grammar().read("SELECT " + repeated.repeat(160_000) + "x; USE y");
        assertThat(effects.has(Change.ANYTHING)).isTrue();
    }

    @Test
    void aCarriageReturnEndsALineCommentExceptOnMySql() {
        check("PostgreSQL", "LISTEN", "-- a\rLISTEN b");
        check("MySQL", "-", "-- a\rSET x = 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            PostgreSQL | SELECT "a" /* b */ FROM t WHERE n=12 AND s = 'x' OR $q$y$q$ = $1 | SELECT "a" FROM t WHERE n=? AND s = ? OR ? = $1
            MySQL      | SELECT `a` FROM t WHERE s = "x"                                  | SELECT `a` FROM t WHERE s = ?
            MySQL      | SELECT 'a\\', 'secret'                                            | SELECT ?...
            """)
    void aTextIsShownWithoutItsConstants(String product, String sql, String shown) {
        assertThat(new Tokens(sql, Dialects.ofProduct(product).syntax()).masked())
                .isEqualTo(shown);
    }

    @Test
    void aLongTextIsShownInPart() {
        assertThat(new Tokens("SELECT " + "a, ".repeat(100), Set.of()).masked())
                .hasSize(203)
                .endsWith("...");
    }

    @Test
    void aCommitWithNoChainEndsTheTransaction() {
        for (String product : List.of("PostgreSQL", "MySQL", "Other")) {
            Grammar grammar = Dialects.ofProduct(product).grammar();
            assertThat(grammar.read("BEGIN; COMMIT AND NO CHAIN").has(Change.BEGINS))
                    .isFalse();
            assertThat(grammar.read("ROLLBACK WORK AND CHAIN").has(Change.BEGINS))
                    .isTrue();
        }
    }

    private static void check(String product, String expected, String sql) {
        Effects effects = Dialects.ofProduct(product).grammar().read(sql);
        TreeSet<String> found = new TreeSet<>(effects.settings());
        KINDS.forEach((name, bit) -> found.add((effects.changes() & bit) != 0 ? name : ""));
        effects.functions().forEach(name -> found.add(name + "()"));
        effects.procedures().forEach(name -> found.add(name + "!"));
        found.add(effects.overwrite() != Overwrite.NO ? "=" : "");
        assertThat(String.join(" ", found).strip()).isEqualTo(expected.equals("-") ? "" : expected);
    }
}
