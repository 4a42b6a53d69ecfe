package io.cpool.jdbc.internal.replicas;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.WhenUnavailable;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.text.Texts;
import io.cpool.jdbc.internal.datasource.DataSources;
import io.cpool.jdbc.internal.dialect.base.RawConnections;
import io.cpool.jdbc.internal.dialect.base.Standing;
import io.cpool.jdbc.internal.options.JdbcOptions;
import io.cpool.jdbc.internal.session.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks one server how far it has come. It has a pool of its own for that, since the application may hold every
 * connection of the other, and may be waiting for this very answer. One thread at a time uses it.
 */
final class Sensor {
    private static final Duration LIMIT = Duration.ofNanos(Picture.SILENCE);

    /** A server that gave no position may have logged an error, so it is only probed for this long. */
    private static final long ASK_AGAIN = 60 * Clock.SECOND;

    private final Source watched;
    private final Follower own;
    private final boolean primary;
    private final Clock clock;
    private @Nullable Standing last;
    private boolean gavePosition;
    private long askedAt = Picture.NO_TIME;

    Sensor(Source watched, boolean primary, Clock clock) {
        this.watched = watched;
        this.primary = primary;
        this.clock = clock;
        own = new Follower(
                watched,
                watched.pool().name() + "-position",
                options -> options.with(JdbcOptions.WRITE_LISTENER, null).with(JdbcOptions.AUTO_COMMIT, true),
                policy -> PoolPolicy.builder()
                        .maximumPoolSize(2) // A connect that hangs must not keep the next from being tried.
                        .createTimeout(policy.createTimeout())
                        .idleTimeout(policy.idleTimeout())
                        .maxLifetime(policy.maxLifetime())
                        .validationTimeout(LIMIT)
                        .whenUnavailable(WhenUnavailable.FAIL)
                        .build());
    }

    Source source() {
        return own.source;
    }

    /** Returns the server that last answered. */
    String server() {
        return last == null ? "" : last.server();
    }

    void follow() {
        if (own.follow()) {
            last = null;
        }
    }

    /** Takes about a second at most for each of the connect and the answer. The exception's message has no secret. */
    Standing read() throws SQLException {
        ConnectionPool<Connection> pool = own.source.pool();
        try {
            if (last != null && last.position() == null && clock.now() - askedAt < ASK_AGAIN) {
                pool.check(LIMIT).join();
                return last;
            }
            try (PoolEntry<Connection> entry = pool.borrow(LIMIT)) {
                askedAt = clock.now();
                last = ask(DataSources.lend(pool, entry).session, entry);
                gavePosition |= last.position() != null;
                return last;
            }
        } catch (PoolException e) {
            throw DataSources.translate(e);
        } catch (CompletionException e) {
            throw e.getCause() instanceof PoolException refusal ? DataSources.translate(refusal) : new SQLException(e);
        }
    }

    private Standing ask(Session session, PoolEntry<Connection> entry) throws SQLException {
        try {
            RawConnections.setReadLimit(session.raw, (int) LIMIT.toMillis());
            return session.dialect.standing(session.raw, primary);
        } catch (SQLException | RuntimeException e) {
            String why = Texts.describe(e instanceof SQLException error ? session.context.masking.apply(error) : e);
            // A server that has given a position is not taken on trust because one query failed.
            if (gavePosition || !session.raw.isValid((int) LIMIT.toSeconds())) {
                entry.drop();
                throw new SQLException(why);
            }
            return Standing.unknown("it refuses the query for one: " + why);
        }
    }

    /**
     * Says whether the application's own pool reaches the server, which may only be refusing one more connection.
     *
     * @param silent whether the last question had no answer at all. Then connections that are all borrowed prove nothing
     */
    boolean isReachedByOthers(boolean silent) {
        ConnectionPool<Connection> pool = watched.pool();
        boolean passed =
                pool.check(LIMIT).handle((unused, failure) -> failure == null).join();
        return passed && (!silent || pool.stats().idle() > 0);
    }
}
