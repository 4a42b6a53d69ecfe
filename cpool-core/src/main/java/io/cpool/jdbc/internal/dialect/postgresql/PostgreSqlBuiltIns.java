package io.cpool.jdbc.internal.dialect.postgresql;

import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.sql.Effects;
import io.cpool.jdbc.internal.sql.SqlReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the names that lead only to built-in functions, or to those of well-known extensions. */
final class PostgreSqlBuiltIns {
    /**
     * The server is asked, since a user's function can share its name with a built-in, or with a keyword such as SET. The
     * built-ins that it leaves out run SQL that is given to them as text, or change the session.
     */
    private static final String HARMLESS = """
            SELECT name FROM (
              SELECT pg_catalog.lower(proname), (p.oid < 16384 AND proname !~ ('^(query_to_xml|ts_stat|ts_rewrite'
                || '|set_config|pg_(try_)?advisory_lock|pg_replication_origin_session|pg_(create|copy)_.*_slot)'))
                OR EXISTS (
                  SELECT FROM pg_catalog.pg_depend JOIN pg_catalog.pg_extension e ON e.oid = refobjid
                  WHERE classid = p.tableoid AND objid = p.oid AND deptype = 'e' AND (
                    extname IN ('pgcrypto', 'uuid-ossp') OR provolatile <> 'v' AND extname IN (
                      'citext', 'cube', 'earthdistance', 'fuzzystrmatch', 'hstore', 'intarray', 'ltree', 'orafce',
                      'pg_trgm', 'postgis', 'postgis_raster', 'timescaledb', 'unaccent', 'vector')))
              FROM pg_catalog.pg_proc p
              UNION ALL SELECT word, true FROM pg_catalog.pg_get_keywords()) known (name, harmless)
            WHERE name = ANY (%s) GROUP BY name HAVING pg_catalog.bool_and(harmless)""";

    /** For a server that cannot be asked. */
    private static final Set<String> COMMON = SqlReader.words("""
            any array by cast char conflict decimal except ilike intersect join lateral like limit numeric offset over
            row set some varchar
            abs array_agg array_length array_to_string avg bool_and bool_or cardinality ceil char_length
            clock_timestamp coalesce concat concat_ws count current_database current_schema current_setting
            current_timestamp currval date date_part date_trunc dense_rank extract first_value floor gen_random_uuid
            generate_series greatest json_agg json_build_object jsonb_agg jsonb_build_object jsonb_set lag last_value
            lastval lead least left length lower lpad ltrim max md5 min mod nextval now nullif pg_advisory_unlock
            pg_advisory_xact_lock pg_backend_pid pg_notify pg_sleep pg_try_advisory_xact_lock position power random rank
            replace right round row_number rpad rtrim setval split_part sqrt string_agg substr substring sum to_char
            to_date to_json to_jsonb to_timestamp to_tsquery to_tsvector trim unnest upper version""");

    private PostgreSqlBuiltIns() {}

    static Set<String> among(Set<String> functions, Connection raw) throws SQLException {
        String names = PostgreSqlSnapshot.array(
                functions.stream().map(Effects::unqualified).toList());
        Map<String, String> found = Sql.attempt(raw, () -> Sql.pairs(raw, HARMLESS.formatted(names)));
        return functions.stream()
                .filter(name -> found == null ? COMMON.contains(name) : found.containsKey(Effects.unqualified(name)))
                .collect(Collectors.toSet());
    }
}
