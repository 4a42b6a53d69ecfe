package io.cpool.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.cpool.ConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;

/** Keeps the warnings of thousands of simulated outages out of the log. */
class Quiet {
    private static final Logger LOGGER = (Logger) LoggerFactory.getLogger(ConnectionPool.class);
    private final Level usual = LOGGER.getLevel();

    @BeforeEach
    void silenceTheLog() {
        LOGGER.setLevel(Level.ERROR);
    }

    @AfterEach
    void restoreTheLog() {
        LOGGER.setLevel(usual);
    }
}
