package io.cpool.samples.quickstart;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** {@code GET /quote} keeps its connection while it waits for something else, which is how most pools are exhausted. */
@RestController
class QuotesController {
    private final DataSource notes;
    private final Duration remoteCall;

    QuotesController(@Qualifier("notes") DataSource notes, @Value("${quotes.remote-call:8s}") Duration remoteCall) {
        this.notes = notes;
        this.remoteCall = remoteCall;
    }

    @GetMapping("/quote")
    String quote() throws SQLException, InterruptedException {
        try (Connection connection = notes.getConnection()) {
            int before = countNotes(connection);
            Thread.sleep(remoteCall.toMillis()); // It stands for a call to another service.
            return before + " notes before the call, and " + countNotes(connection) + " after it\n";
        }
    }

    private static int countNotes(Connection connection) throws SQLException {
        try (var select = connection.prepareStatement("select count(*) from note");
                var row = select.executeQuery()) {
            row.next();
            return row.getInt(1);
        }
    }

    /** A real application would leave the pool's explanation to its log. */
    @ExceptionHandler
    @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
    String noConnection(SQLTransientConnectionException e) {
        return e.getMessage() + "\n";
    }
}
