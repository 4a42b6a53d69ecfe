package io.cpool.jdbc.internal.session;

import io.cpool.NotReusableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.NullUnmarked;

/** What a JDBC setter can change besides auto-commit, in the order in which it is put back. */
@NullUnmarked
public enum JdbcProperty {
    NETWORK_TIMEOUT,
    READ_ONLY,
    ISOLATION,
    CATALOG,
    SCHEMA,
    HOLDABILITY,
    TYPE_MAP,
    CLIENT_INFO,
    /** Some drivers keep a statement's query timeout in the session. */
    QUERY_TIMEOUT;

    /** The reading of a property that the driver would not tell, or that the pool does not ask for. */
    static final Object UNKNOWN = new Object();

    @SuppressWarnings("EnumOrdinal") // A place in memory, never stored.
    final int index = ordinal();

    final int bit = 1 << index;

    /** Says whether setting the first value again is the end of it: no rollback, or hidden part, can undo that. */
    public boolean isPlain() {
        return arePlain(bit);
    }

    static boolean arePlain(int bits) {
        return (bits & (SCHEMA.bit | TYPE_MAP.bit | CLIENT_INFO.bit)) == 0;
    }

    /** Says whether a driver can change it without a word to the server. */
    boolean isLocal() {
        return this != ISOLATION && !choosesTables();
    }

    public boolean choosesTables() {
        return this == CATALOG || this == SCHEMA;
    }

    /** Reads the value. A driver that lacks the feature is no error, but a lost connection is. */
    Object read(Connection raw) throws SQLException {
        try {
            return switch (this) {
                case NETWORK_TIMEOUT -> raw.getNetworkTimeout();
                case READ_ONLY -> raw.isReadOnly();
                case ISOLATION -> raw.getTransactionIsolation();
                case CATALOG -> raw.getCatalog();
                case SCHEMA -> raw.getSchema();
                case HOLDABILITY -> raw.getHoldability();
                case TYPE_MAP -> Map.copyOf(Objects.requireNonNullElse(raw.getTypeMap(), Map.of()));
                case CLIENT_INFO -> Map.copyOf(Objects.requireNonNullElse(raw.getClientInfo(), Map.of()));
                case QUERY_TIMEOUT -> {
                    try (Statement statement = raw.createStatement()) {
                        yield statement.getQueryTimeout();
                    }
                }
            };
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            if (e instanceof SQLException error && raw.isClosed()) {
                throw error;
            }
            return UNKNOWN;
        }
    }

    /**
     * Puts the value back, or throws. Returns whether there was anything to do.
     *
     * @param seen whether the borrower was seen to change it, as opposed to having had the chance
     */
    boolean restore(Connection raw, Object value, boolean seen) throws SQLException {
        if (value == UNKNOWN) {
            if (seen) {
                throw new NotReusableException("the driver does not tell what " + this + " was");
            }
            return false;
        } else if (seen && value != null && this != CLIENT_INFO) {
            write(raw, value);
            return true;
        } else if (Objects.equals(read(raw), value)) {
            return false;
        }
        write(raw, value);
        // Drivers ignore what they cannot do, such as leaving a database for none.
        if (!Objects.equals(read(raw), value)) {
            throw new NotReusableException("the driver did not put " + this + " back");
        }
        return true;
    }

    @SuppressWarnings("unchecked") // Each value comes from read.
    private void write(Connection raw, Object value) throws SQLException {
        switch (this) {
            case NETWORK_TIMEOUT -> raw.setNetworkTimeout(Runnable::run, (Integer) value);
            case READ_ONLY -> raw.setReadOnly((Boolean) value);
            case ISOLATION -> raw.setTransactionIsolation((Integer) value);
            case CATALOG -> raw.setCatalog((String) value);
            case SCHEMA -> raw.setSchema((String) value);
            case HOLDABILITY -> raw.setHoldability((Integer) value);
            case TYPE_MAP -> raw.setTypeMap(new HashMap<>((Map<String, Class<?>>) value));
            case CLIENT_INFO -> {
                Properties first = new Properties();
                first.putAll((Map<?, ?>) value);
                raw.setClientInfo(first);
                // Some setters only add. The getters of those drivers return the live set.
                raw.getClientInfo().keySet().retainAll(first.keySet());
            }
            case QUERY_TIMEOUT -> {
                try (Statement statement = raw.createStatement()) {
                    statement.setQueryTimeout((Integer) value);
                }
            }
        }
    }
}
