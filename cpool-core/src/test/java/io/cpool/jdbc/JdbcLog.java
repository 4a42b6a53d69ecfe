package io.cpool.jdbc;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Collects what the JDBC adapter logs while it is open. */
final class JdbcLog implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.cpool.jdbc");
    private final ListAppender<ILoggingEvent> events = new ListAppender<>();

    JdbcLog() {
        events.start();
        logger.addAppender(events);
    }

    List<String> linesWith(String text) {
        return List.copyOf(events.list).stream()
                .map(ILoggingEvent::getFormattedMessage)
                .filter(line -> line.contains(text))
                .toList();
    }

    @Override
    public void close() {
        logger.detachAppender(events);
    }
}
