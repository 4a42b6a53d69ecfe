package io.cpool;

/** Thrown by a builder for an impossible value, with the parts of its message. */
public final class InvalidOptionException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String option;
    private final String allowed;

    InvalidOptionException(String option, Object value, String allowed) {
        super(option + " is " + value + ", but must be " + allowed);
        this.option = option;
        this.allowed = allowed;
    }

    /** Returns the option's name as {@link PoolPolicy} spells it, such as {@code maximumPoolSize}. */
    public String option() {
        return option;
    }

    /** Returns what the value must be, in words, such as "from 1 to 65536". */
    public String allowed() {
        return allowed;
    }
}
