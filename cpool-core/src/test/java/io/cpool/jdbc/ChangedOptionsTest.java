package io.cpool.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** JDBC options that are set on a running DataSource. */
class ChangedOptionsTest {
    private final CpoolDataSource source = new CpoolDataSource();

    @AfterEach
    void close() {
        source.close();
    }

    private String ask(String sql) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet rows = statement.getResultSet();
            return rows.next() ? rows.getString(1) : "";
        }
    }

    @Test
    void anUnchangedOrRefusedValueKeepsTheConnections() throws SQLException {
        source.setUrl("jdbc:h2:mem:unchanged");
        String session = ask("select session_id()");

        source.setUrl("jdbc:h2:mem:unchanged");
        source.setSchema(" ");
        source.setProperties(Map.of());
        assertThatIllegalArgumentException().isThrownBy(() -> source.setUrl(null));
        assertThatExceptionOfType(MissingDriverException.class)
                .isThrownBy(() -> source.update(() -> {
                    source.setUsername("ann");
                    source.setUrl("jdbc:unknown:x");
                }));

        assertThat(source).extracting("url", "username").containsExactly("jdbc:h2:mem:unchanged", null);
        assertThat(ask("select session_id()")).isEqualTo(session);
    }

    @Test
    void aNewLoginReplacesBorrowedConnectionsTooAndKeepsTheDatabaseAndTheCounts() throws SQLException {
        source.setUrl("jdbc:h2:mem:login");
        ask("create user ann password 'new' admin");
        ask("set @x = 1");
        var factory = (JdbcConnectionFactory) source.pool().factory();
        long undone = undone(factory);

        try (Connection held = source.getConnection()) {
            source.update(() -> {
                source.setUsername("ann");
                source.setPassword("new");
            });
            assertThat(held.isValid(1)).isTrue();
        }

        assertThat(ask("select user()")).isEqualTo("ANN");
        assertThat(undone(factory)).isPositive().isGreaterThanOrEqualTo(undone);
    }

    private static long undone(JdbcConnectionFactory factory) {
        return Set.of(Undo.values()).stream().mapToLong(factory::undoCount).sum();
    }

    @Test
    void aConnectionThatIsItsOwnDatabaseIsNotLentForAnotherUrl() throws SQLException {
        source.setPolicy(Database.ONE);
        source.setUrl("jdbc:sqlite::memory:");
        ask("select 1");

        source.setUrl("jdbc:h2:mem:moved");

        assertThat(ask("select database()")).isEqualTo("MOVED");
    }

    @Test
    void aLoginTimeoutGivesTheLoginThatLong() {
        source.setLoginTimeout(40);
        assertThat(source.getPolicy().createTimeout()).hasSeconds(40);
    }
}
