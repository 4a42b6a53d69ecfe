package io.cpool.jdbc.internal.dialect.mysql;

import static io.cpool.jdbc.internal.sql.SqlReader.words;

import java.util.Set;

/**
 * The words before a bracket that never reach a stored function: built-in functions, and keywords. They are listed, since a
 * server shows neither all of them nor all the stored functions that a user may call.
 */
final class MySqlBuiltIns {
    private static final Set<String> BOTH = words("""
            any binary by char decimal default div except index intersect interval is join key like match mod numeric
            over partition regexp rlike row set some unique value varchar xor
            abs acos addtime aes_decrypt aes_encrypt ascii asin atan atan2 avg bin bit_count bit_length ceil ceiling
            char_length character_length charset coalesce coercibility collation compress concat concat_ws connection_id
            conv convert convert_tz cos cot crc32 current_date current_role current_time current_timestamp current_user
            database date date_format datediff datetime day dayname dayofmonth dayofweek dayofyear degrees elt exp
            export_set extractvalue field find_in_set floor format found_rows from_base64 from_days from_unixtime
            get_format greatest hex hour if ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa insert instr is_free_lock
            is_ipv4 is_ipv6 is_used_lock isnull json_array json_array_append json_array_insert json_contains
            json_contains_path json_depth json_extract json_insert json_keys json_length json_merge json_merge_patch
            json_merge_preserve json_object json_overlaps json_pretty json_quote json_remove json_replace json_search
            json_set json_type json_unquote json_valid json_value last_day last_insert_id last_value lcase
            least left length ln localtime localtimestamp locate log log10 log2 lower lpad ltrim make_set makedate
            maketime mbrcontains mbrintersects mbrwithin microsecond minute month monthname name_const nullif oct
            octet_length ord period_add period_diff pi pow power quarter quote radians rand random_bytes
            regexp_instr regexp_replace regexp_substr release_all_locks release_lock repeat replace reverse right round
            row_count row_number rpad rtrim schema sec_to_time second sha2 sign sin sleep soundex space sqrt
            st_area st_asbinary st_asgeojson st_astext st_aswkb st_aswkt st_buffer st_centroid st_contains st_convexhull
            st_crosses st_difference st_disjoint st_distance st_distance_sphere st_envelope st_equals
            st_geometryfromtext st_geometrytype st_geomfromgeojson st_geomfromtext st_geomfromwkb st_intersection
            st_intersects st_isempty st_length st_linefromtext st_overlaps st_pointfromtext st_polygonfromtext st_srid
            st_touches st_union st_within st_x st_y str_to_date strcmp substring_index subtime tan time time_format
            time_to_sec timediff timestamp timestampadd timestampdiff to_base64 to_days to_seconds truncate ucase
            uncompress unhex unix_timestamp upper user utc_date utc_time utc_timestamp uuid uuid_short version week
            weekday weekofyear weight_string year yearweek""");

    /** These are built in only if the bracket follows at once. */
    private static final Set<String> WITHOUT_BLANK = words("""
            adddate bit_and bit_or bit_xor cast count cume_dist curdate curtime date_add date_sub dense_rank extract
            first_value group_concat json_arrayagg json_objectagg lag lead max mid min now nth_value ntile percent_rank
            position rank session_user std stddev stddev_pop stddev_samp subdate substr substring sum sysdate
            system_user trim var_pop var_samp variance""");

    /** MySQL 9.6 has moved these out of the server. */
    private static final Set<String> OLD_HASHES = words("md5 sha sha1");

    private static final Set<String> MARIADB = words("""
            add_months chr column_create column_get column_json decode json_compact json_detailed json_equals
            json_exists json_normalize json_query lastval lengthb natural_sort_key nextval nvl nvl2 rownum setval
            sformat sys_guid to_char""");

    private static final Set<String> MYSQL = words("""
            any_value bin_to_uuid grouping is_uuid json_schema_valid json_storage_size json_table lateral of point
            regexp_like st_geohash st_isvalid st_latitude st_longitude st_makeenvelope st_transform string_to_vector
            uuid_to_bin vector_to_string""");

    private MySqlBuiltIns() {}

    static boolean contains(String name, String version) {
        boolean mariadb = version.contains("MariaDB");
        return BOTH.contains(name)
                || WITHOUT_BLANK.contains(name)
                || (mariadb ? MARIADB : MYSQL).contains(name)
                || (OLD_HASHES.contains(name) && (mariadb || version.matches("([58]|9\\.[0-5])\\..*")));
    }

    static boolean needsNoBlank(String name) {
        return WITHOUT_BLANK.contains(name);
    }
}
