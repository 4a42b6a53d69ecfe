package io.cpool.jdbc.internal.dialect;

import io.cpool.NotReusableException;
import io.cpool.jdbc.Undo;
import io.cpool.jdbc.internal.dialect.base.Baseline;
import io.cpool.jdbc.internal.dialect.base.Dialect;
import io.cpool.jdbc.internal.dialect.base.Sql;
import io.cpool.jdbc.internal.dialect.base.UndoRequest;
import io.cpool.jdbc.internal.sql.Change;
import io.cpool.jdbc.internal.sql.Grammar;
import io.cpool.jdbc.internal.sql.SqlReader;
import io.cpool.jdbc.internal.sql.Tokens.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** SQLite. It runs in this process, so undoing is a comparison of all that a connection can hold. */
final class Sqlite implements Dialect {
    private static final Set<Syntax> SYNTAX = EnumSet.of(Syntax.BRACKETS);
    private static final Grammar GRAMMAR = sql -> new Reader(sql).read();

    @Override
    public boolean isProduct(String name) {
        return name.equals("SQLite");
    }

    @Override
    public Set<Syntax> syntax() {
        return SYNTAX;
    }

    @Override
    public Grammar grammar() {
        return GRAMMAR;
    }

    @Override
    public Baseline recordBaseline(Connection raw) throws SQLException {
        return new SqliteBaseline(raw);
    }

    /** With auto-commit off the driver keeps a transaction open at all times, and with it on it knows of none. */
    @Override
    public void rollBack(Connection raw) throws SQLException {
        try {
            Sql.execute(raw, "ROLLBACK");
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).contains("no transaction is active")) {
                throw e;
            }
        }
        if (!raw.getAutoCommit()) {
            Sql.execute(raw, "BEGIN");
        }
    }

    /** SQLite rolls back by itself after some errors, and the driver's own rollback then throws. */
    @Override
    public void rollBackJdbcTransaction(Connection raw) throws SQLException {
        rollBack(raw);
    }

    @Override
    public boolean undoesUnseenSql() {
        return true;
    }

    @Override
    public boolean endsWithLastConnection(String url) {
        return isShared(url);
    }

    private static boolean isShared(String url) {
        return url.matches("(?s)jdbc:sqlite:file:((?=.*cache=shared).*(:memory:|mode=memory)|/.*vfs=memdb).*");
    }

    private static final class Reader extends SqlReader {
        private static final Set<String> QUERIES = words("""
                foreign_key_check foreign_key_list index_info index_list index_xinfo integrity_check quick_check
                table_info table_list table_xinfo""");

        Reader(String sql) {
            super(sql, SYNTAX);
        }

        @Override
        protected void statement(String verb) {
            switch (verb) {
                case "pragma" -> {
                    String name = tokens.dottedName();
                    boolean query = QUERIES.contains(name.substring(name.indexOf('.') + 1));
                    add(!query && tokens.advance() ? Change.ANY_SETTING : 0);
                }
                case "commit", "rollback", "end" -> {
                    add(Change.TRANSACTION); // Behind the driver's back.
                    super.statement(verb);
                }
                default -> super.statement(verb);
            }
        }

        @Override
        protected void token() {
            if (tokens.isName() && tokens.followedBy(".") && tokens.text().equals("temp")) {
                add(Change.TEMPORARY);
            }
        }
    }

    private static final class SqliteBaseline extends Baseline {
        /** Those that belong to a connection, and not to the file or the process. */
        private static final List<String> PRAGMAS = List.of("""
                analysis_limit automatic_index busy_timeout cache_size cache_spill cell_size_check
                checkpoint_fullfsync count_changes defer_foreign_keys empty_result_callbacks foreign_keys
                full_column_names fullfsync ignore_check_constraints journal_mode journal_size_limit
                legacy_alter_table locking_mode max_page_count mmap_size read_uncommitted recursive_triggers
                reverse_unordered_selects secure_delete short_column_names synchronous temp_store threads
                trusted_schema wal_autocheckpoint writable_schema case_sensitive_like query_only""".split("\\s+"));

        private static final String TEMPORARY =
                "SELECT name, type FROM sqlite_temp_master WHERE name NOT LIKE 'sqlite\\_%' ESCAPE '\\'";

        private final Map<String, String> pragmas = new LinkedHashMap<>();
        private final Map<String, String> attached = attached();
        private final Map<String, String> temporary = Sql.pairs(raw, TEMPORARY);
        private final boolean isTheDatabase;

        SqliteBaseline(Connection raw) throws SQLException {
            super(raw, GRAMMAR);
            for (String name : PRAGMAS) {
                pragmas.put(name, pragma(name));
            }
            isTheDatabase = "".equals(attached.get("main"))
                    && !isShared(String.valueOf(raw.getMetaData().getURL()));
        }

        @Override
        public Undo undo(UndoRequest request) throws SQLException {
            try {
                dropObjects();
            } finally {
                restorePragmas(); // If the connection is the database, it is kept whatever fails.
            }
            Sql.value(raw, "PRAGMA schema_version"); // An exclusive lock goes only with the next read of the file.
            if (!attached().equals(attached) || !Sql.pairs(raw, TEMPORARY).equals(temporary)) {
                throw new NotReusableException("its borrower dropped or detached a part of the set-up");
            }
            return Undo.SETTINGS;
        }

        private void dropObjects() throws SQLException {
            Sql.execute(raw, "PRAGMA query_only = 0");
            Sql.execute(raw, "PRAGMA foreign_keys = 0"); // Or the order of the drops would matter.
            for (Map.Entry<String, String> object : Sql.pairs(raw, TEMPORARY).entrySet()) {
                if (!temporary.containsKey(object.getKey())) {
                    Sql.execute(
                            raw, "DROP " + object.getValue() + " IF EXISTS temp." + Sql.quote(object.getKey(), '"'));
                }
            }
            for (String database : attached().keySet()) {
                if (!attached.containsKey(database)) {
                    Sql.execute(raw, "DETACH " + Sql.quote(database, '"'));
                }
            }
        }

        /** One by one, since a pragma's reading can follow from another's. */
        private void restorePragmas() throws SQLException {
            for (Map.Entry<String, String> first : pragmas.entrySet()) {
                if (differs(first)) {
                    boolean fast = first.equals(Map.entry("secure_delete", "2")); // It does not take its own number.
                    Sql.execute(raw, "PRAGMA " + first.getKey() + " = " + (fast ? "FAST" : first.getValue()));
                    if (differs(first)) {
                        throw new NotReusableException("SQLite did not put " + first.getKey() + " back");
                    }
                }
            }
        }

        /** Write-ahead logging, unlike the other journal modes, is kept in the file for all connections. */
        private boolean differs(Map.Entry<String, String> first) throws SQLException {
            String now = pragma(first.getKey());
            return !now.equals(first.getValue())
                    && !now.equals("wal")
                    && !first.getValue().equals("wal");
        }

        private String pragma(String name) throws SQLException {
            return Sql.value(raw, name.equals("case_sensitive_like") ? "SELECT 'a' NOT LIKE 'A'" : "PRAGMA " + name);
        }

        private Map<String, String> attached() throws SQLException {
            return Sql.pairs(raw, "SELECT name, file FROM pragma_database_list WHERE name <> 'temp'");
        }

        @Override
        public boolean isTheDatabase() {
            return isTheDatabase;
        }
    }
}
