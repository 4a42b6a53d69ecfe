package io.cpool.benchmarks.pools;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;

/**
 * The job that every contender in a row is given.
 *
 * @param size the number of connections
 * @param url a JDBC URL, or {@link #OBJECTS}
 * @param virtual whether the borrowers are virtual threads
 * @param metered whether the pool reports to Micrometer
 */
public record Setup(int size, String url, boolean virtual, boolean metered) {
    /** In place of a URL: pool plain objects through the generic API. */
    public static final String OBJECTS = "objects";

    // cpool's defaults, which the peers are given too.
    static final Duration TIMEOUT = Duration.ofSeconds(15);
    static final Duration LIFETIME = Duration.ofMinutes(30);
    static final Duration BYPASS_WINDOW = Duration.ofMillis(500);

    public Setup(int size, String url) {
        this(size, url, false, false);
    }

    public boolean jdbc() {
        return !url.equals(OBJECTS);
    }

    Object create() throws SQLException {
        return jdbc() ? DriverManager.getConnection(url) : new Object();
    }

    void destroy(Object resource) throws SQLException {
        if (resource instanceof Connection connection) {
            connection.close();
        }
    }
}
