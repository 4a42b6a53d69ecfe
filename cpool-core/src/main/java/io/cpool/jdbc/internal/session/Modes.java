package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.dialect.base.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Auto-commit, read-only and isolation, as the borrower has set them and as the driver has them. Between transactions, a
 * setter only changes the first, and the driver gets the difference before anything reaches the server. So a mode that one
 * borrower unsets and the next sets again is never sent.
 *
 * <p>The two differ only while no transaction, statement or result is open. Once a borrower does something that may change a
 * mode unseen, the driver gets each call until the clean-up has put all modes back.
 */
public final class Modes {
    private static final Mode[] ALL = Mode.values();

    /** Race: held while the driver is brought into line, so that a second thread does not do it inside the first's work. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Connection raw;
    private final SessionStatus status;
    private final BooleanSupplier inTransaction;

    /** The bits of the modes that this driver may be told of late. */
    private final int deferrable;

    // Each has all three modes, in the bits that mask gives.
    private final int first;
    private int shown;
    private int actual;

    /** The bits of the modes that are answered here at present. */
    private int kept;

    /** A level has been sent. Until then, the session may follow a default that PostgreSQL reloads. */
    private boolean levelSent;

    Modes(
            Connection raw,
            Set<Mode> modes,
            boolean autoCommit,
            FirstProperties properties,
            SessionStatus status,
            BooleanSupplier inTransaction) {
        this.raw = raw;
        this.status = status;
        this.inTransaction = inTransaction;
        int level = properties.get(JdbcProperty.ISOLATION) instanceof Integer known ? known : 0;
        boolean told = isLevel(level) && properties.get(JdbcProperty.READ_ONLY) instanceof Boolean;
        deferrable = told ? modes.stream().mapToInt(Modes::mask).sum() : 0;
        first = bits(Mode.AUTO_COMMIT, autoCommit) | bits(Mode.READ_ONLY, properties.isReadOnly()) | level;
        shown = first;
        actual = first;
        kept = deferrable;
    }

    /** JDBC's four levels are a bit each. */
    private static int mask(Mode mode) {
        return mode == Mode.ISOLATION ? 15 : mode == Mode.AUTO_COMMIT ? 16 : 32;
    }

    private static int bits(Mode mode, boolean on) {
        return on ? mask(mode) : 0;
    }

    public static boolean isLevel(int level) {
        return level <= Connection.TRANSACTION_SERIALIZABLE && level > 0 && Integer.bitCount(level) == 1;
    }

    boolean keeps(Mode mode) {
        return (kept & mask(mode)) != 0;
    }

    boolean differs(Mode mode) {
        return ((shown ^ actual) & mask(mode)) != 0;
    }

    /** Says whether a setter, a commit or a rollback could neither change nor fail on anything that is under way. */
    private boolean isQuiet() throws SQLException {
        return status.isOnlyCall() && !status.hasOpenObjects() && !inTransaction.getAsBoolean() && !raw.isClosed();
    }

    private boolean answers(Mode mode) throws SQLException {
        return keeps(mode) && !raw.isClosed();
    }

    public boolean autoCommit() throws SQLException {
        return answers(Mode.AUTO_COMMIT) ? isOn(Mode.AUTO_COMMIT) : raw.getAutoCommit();
    }

    public boolean readOnly() throws SQLException {
        return answers(Mode.READ_ONLY) ? isOn(Mode.READ_ONLY) : raw.isReadOnly();
    }

    /** A transaction may have a level of its own. */
    public int isolation() throws SQLException {
        if (keeps(Mode.ISOLATION) && levelSent && isQuiet()) {
            return shown & mask(Mode.ISOLATION);
        }
        align();
        return raw.getTransactionIsolation();
    }

    /** Takes a setter's call. If it returns false, the caller has to give it to the driver. */
    public boolean trySet(Mode mode, boolean on) throws SQLException {
        return keeps(mode) && set(mode, bits(mode, on));
    }

    public boolean trySetIsolation(int level) throws SQLException {
        if (!isLevel(level)) {
            handOver(); // The driver has the right error, or a level of its own.
        }
        return keeps(Mode.ISOLATION) && set(Mode.ISOLATION, level);
    }

    private boolean set(Mode mode, int value) throws SQLException {
        if (!isQuiet() || (mode == Mode.ISOLATION && !levelSent)) {
            align();
            send(mode, value);
        }
        shown = (shown & ~mask(mode)) | value;
        return true;
    }

    /** Says whether a commit or a rollback may be left out. If not, the driver is ready for it. */
    public boolean hasNothingToEnd() throws SQLException {
        if (!keeps(Mode.AUTO_COMMIT)) {
            return false;
        } else if (!isOn(Mode.AUTO_COMMIT) && isQuiet()) {
            return true;
        }
        align();
        return false;
    }

    /** Gives the driver what the borrower has set. */
    void align() throws SQLException {
        if (shown != actual) {
            sendDifferences();
        }
    }

    private void sendDifferences() throws SQLException {
        lock.lock();
        try {
            for (Mode mode : ALL) {
                if (differs(mode)) {
                    send(mode, shown & mask(mode));
                }
            }
        } catch (SQLException e) {
            status.markBroken("the server refused a transaction mode");
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void send(Mode mode, int value) throws SQLException {
        switch (mode) {
            case AUTO_COMMIT -> raw.setAutoCommit(value != 0);
            case READ_ONLY -> raw.setReadOnly(value != 0);
            case ISOLATION -> raw.setTransactionIsolation(value);
        }
        levelSent |= mode == Mode.ISOLATION;
        actual = (actual & ~mask(mode)) | value;
    }

    /** Leaves all modes to the driver for the rest of the borrow. */
    void handOver() throws SQLException {
        align();
        kept = 0;
    }

    /** For a borrow that has ended: shows the first modes, or else those of the driver. Says whether any are kept. */
    boolean show(boolean firstModes) {
        if (kept != 0) {
            shown = firstModes ? first : actual;
        }
        return kept != 0;
    }

    boolean isOn(Mode mode) {
        return (shown & mask(mode)) != 0;
    }

    boolean isAsAtFirst(Mode mode) {
        return ((shown ^ first) & mask(mode)) == 0;
    }

    /** Ends a return, by which the modes that were not kept have their first values again. */
    void resume() {
        if (kept != deferrable) {
            shown = first;
            actual = first;
            kept = deferrable;
            levelSent = false; // A full reset may have undone that.
        }
    }
}
