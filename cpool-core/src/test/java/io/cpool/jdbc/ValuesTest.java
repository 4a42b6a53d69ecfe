package io.cpool.jdbc;

import static io.cpool.jdbc.Database.MYSQL_DRIVER;
import static io.cpool.jdbc.Database.POSTGRESQL;
import static io.cpool.jdbc.Database.borrowAndRun;
import static io.cpool.jdbc.Database.execute;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cpool.jdbc.internal.handle.Handles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.lang.ref.WeakReference;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLXML;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.jdbc.PgArray;

/** Values are the driver's own objects, and outlive the borrow unless they would reach the connection. */
class ValuesTest {

    @Test
    void postgresqlsValuesCanBeCastAndReadAfterTheBorrow() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            Array made;
            PgArray array;
            SQLXML xml;
            InputStream bytes;
            PGResultSetMetaData columns;
            ParameterMetaData parameters;
            try (Connection connection = source.getConnection();
                    PreparedStatement statement =
                            connection.prepareStatement("SELECT array[1,2] a, '<z>ë</z>'::xml, 'abc'::bytea, ?::int")) {
                made = connection.createArrayOf("text", new String[] {"a", "b"});
                statement.setInt(1, 1);
                parameters = statement.getParameterMetaData();
                ResultSet row = statement.executeQuery();
                row.next();
                array = (PgArray) row.getObject(1);
                xml = row.getSQLXML(2);
                bytes = row.getBinaryStream(3);
                columns = (PGResultSetMetaData) row.getMetaData();
            }
            assertThat((Integer[]) array.getArray()).containsExactly(1, 2);
            assertThat(xml.getString()).isEqualTo("<z>ë</z>");
            assertThat(bytes).hasContent("abc");
            assertThat(((ResultSetMetaData) columns).getColumnLabel(1)).isEqualTo("a");
            assertThat(parameters.getParameterCount()).isOne();
            try (Connection next = source.getConnection();
                    PreparedStatement statement = next.prepareStatement("SELECT 1 WHERE 'b' = ANY (?)")) {
                statement.setArray(1, made);
                assertThat(statement.executeQuery().next()).isTrue();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_DRIVER", "MYSQL"})
    void largeObjectsThatHoldTheirDataOutliveTheBorrow(Database db) throws Exception {
        try (var source = db.dataSource()) {
            Blob blob;
            Clob clob;
            try (Connection connection = source.getConnection()) {
                ResultSet row = connection.createStatement().executeQuery("SELECT x'010203', 'Zoë'");
                row.next();
                blob = row.getBlob(1);
                clob = row.getClob(2);
            }
            assertThat(clob.getSubString(1, 3)).isEqualTo("Zoë");
            try (Connection next = source.getConnection();
                    PreparedStatement statement = next.prepareStatement("SELECT HEX(?)")) {
                statement.setBlob(1, blob);
                ResultSet row = statement.executeQuery();
                assertThat(row.next() ? row.getString(1) : null).isEqualTo("010203");
            }
        }
    }

    @Test
    void aBlobThatMySqlsDriverReadsByStatementsEndsWithTheBorrow() throws Exception {
        String table = MYSQL_DRIVER.newTable();
        try (var source = MYSQL_DRIVER.dataSource()) {
            source.setUrl(source.getUrl() + "?emulateLocators=true");
            borrowAndRun(source, "ALTER TABLE " + table + " ADD b BLOB", "INSERT INTO " + table + " VALUES (1, 'abc')");
            Blob blob;
            try (Connection connection = source.getConnection()) {
                ResultSet row = connection.createStatement().executeQuery("SELECT n, 'b' AS b FROM " + table);
                row.next();
                blob = row.getBlob(2);
                assertThat(blob.length()).isEqualTo(3);
            }
            assertThatThrownBy(() -> blob.truncate(0)).hasMessageContaining("went back to the pool");
        }
    }

    @Test
    void theStreamsOfALargeObjectWorkUntilTheBorrowEnds() throws Exception {
        try (var source = POSTGRESQL.dataSource()) {
            OutputStream out;
            InputStream in;
            Reader text;
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                ResultSet row = connection.createStatement().executeQuery("SELECT lo_create(0)");
                row.next();
                out = row.getBlob(1).setBinaryStream(1);
                out.write('a');
                out.write("-bc-".getBytes(UTF_8), 1, 2);
                out.flush();

                in = row.getBlob(1).getBinaryStream();
                assertThat(in.markSupported()).isTrue();
                assertThat(in.read()).isEqualTo('a');
                in.mark(2);
                assertThat(in.readNBytes(2)).asString(UTF_8).isEqualTo("bc");
                in.reset();
                assertThat(in.read()).isEqualTo('b');

                text = row.getClob(1).getCharacterStream();
                assertThat(new BufferedReader(text).readLine()).isEqualTo("abc");
                out.write('d');
            }
            for (ThrowingCallable late : List.<ThrowingCallable>of(
                    out::flush, () -> out.write('e'), in::read, in::available, in::reset, text::read, text::ready)) {
                assertThatThrownBy(late).isInstanceOf(IOException.class).hasMessageContaining("went back to the pool");
            }
            // The driver's own close would send the last byte in the next borrower's transaction, and fail that.
            try (Connection next = source.getConnection()) {
                next.setAutoCommit(false);
                execute(next, "SELECT 1");
                out.close();
                in.close();
                text.close();
                assertThat(Database.query(next, "SELECT 2")).isEqualTo("2");
            }
        }
    }

    @Test
    void theBorrowKeepsNoValueAlive() throws Exception {
        try (var source = POSTGRESQL.dataSource();
                Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            execute(connection, "DECLARE c CURSOR FOR SELECT 1");
            ResultSet row = connection.createStatement().executeQuery("SELECT array[1], 'c'::refcursor");
            row.next();
            var ofArray = new WeakReference<>(row.getArray(1).getResultSet());
            var cursor = new WeakReference<>(row.getObject(2));
            await().until(() -> {
                System.gc();
                return ofArray.get() == null && cursor.get() == null;
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStatementHasTheDriversTextAndOneObjectForEachResult(Database db) throws Exception {
        try (var source = db.dataSource()) {
            PreparedStatement statement;
            try (Connection connection = source.getConnection()) {
                statement = connection.prepareStatement("SELECT 1 WHERE 'a' <> ?");
                statement.setString(1, "Zoë");
                assertThat(statement).hasToString(Handles.raw(statement).toString());
                assertThat(statement.toString()).contains("SELECT 1");

                statement.execute();
                ResultSet first = statement.getResultSet();
                assertThat(statement.getResultSet()).isSameAs(first);
                assertThat(statement.executeQuery()).isNotSameAs(first).isSameAs(statement.getResultSet());
            }
            assertThat(statement.toString()).doesNotContain("SELECT");
        }
    }
}
