package io.cpool;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pool's limits and timings. It is immutable, and reads as what will happen. {@link #defaults()} prints every
 * option's default.
 *
 * <p>An option that can be switched off takes 0 or -1 for that (for a time: -1 ms or -1 s), and then reads as 0.
 * Times beyond about 73 years act as 73 years.
 */
public final class PoolPolicy {
    private static final int LARGEST_POOL = 65_536;
    private static final PoolPolicy DEFAULTS = builder().build();

    /**
     * Each option's name, default and range. It also needs a getter and a builder method. The Spring Boot property is
     * generated from the getter, with the first paragraph of its Javadoc as the description.
     */
    @SuppressWarnings("ImmutableEnumChecker") // each default is a number, a time or a constant
    private enum Option {
        MAXIMUM_POOL_SIZE("maximumPoolSize", 10, Range.POOL_SIZE),
        SIZING("sizing", Sizing.FIXED, Range.ANY),
        CONNECTION_TIMEOUT("connectionTimeout", Duration.ofSeconds(15), Range.POSITIVE),
        MINIMUM_IDLE("minimumIdle", 0, Range.UP_TO_POOL_SIZE),
        MAX_LIFETIME("maxLifetime", Duration.ofMinutes(30), Range.POSITIVE_OR_OFF),
        MAX_LIFETIME_JITTER("maxLifetimeJitter", 0.1, Range.FRACTION),
        MAX_USES("maxUses", 0, Range.POSITIVE_OR_OFF),
        IDLE_TIMEOUT("idleTimeout", Duration.ofMinutes(10), Range.POSITIVE_OR_OFF),
        HEARTBEAT("heartbeat", Heartbeat.BOTH, Range.ANY),
        ALIVE_BYPASS_WINDOW("aliveBypassWindow", Duration.ofMillis(500), Range.ZERO_OR_MORE),
        KEEPALIVE_TIME("keepaliveTime", Duration.ofMinutes(2), Range.POSITIVE_OR_OFF),
        HOUSEKEEPING_INTERVAL("housekeepingInterval", Duration.ofSeconds(30), Range.POSITIVE),
        LEAK_TIMEOUT("leakTimeout", Duration.ZERO, Range.POSITIVE_OR_OFF),
        VALIDATION_TIMEOUT("validationTimeout", Duration.ofSeconds(5), Range.POSITIVE),
        CREATE_TIMEOUT("createTimeout", Duration.ofSeconds(10), Range.POSITIVE),
        MAX_WAITERS("maxWaiters", 0, Range.POSITIVE_OR_OFF),
        WHEN_UNAVAILABLE("whenUnavailable", WhenUnavailable.WAIT, Range.ANY);

        private final String label;
        private final Object byDefault;
        private final Range range;

        Option(String label, Object byDefault, Range range) {
            this.label = label;
            this.byDefault = byDefault;
            this.range = range;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    private enum Range {
        ANY,
        POSITIVE,
        POSITIVE_OR_OFF,
        ZERO_OR_MORE,
        FRACTION,
        POOL_SIZE,
        UP_TO_POOL_SIZE
    }

    /** Kept for {@link #toBuilder}, since a later change may let a keepalive fire that cannot now. */
    private final EnumMap<Option, Object> given;

    private final EnumMap<Option, Object> inForce;

    private PoolPolicy(EnumMap<Option, Object> values) {
        given = values.clone();
        inForce = values.clone();
        given.forEach(this::check);
        if ((minimumIdle() == 0 && preemptsKeepalive(idleTimeout())) || preemptsKeepalive(maxLifetime())) {
            inForce.put(Option.KEEPALIVE_TIME, Duration.ZERO);
        } else if (preemptsKeepalive(idleTimeout())) {
            // Warm connections outlive idleTimeout, which users set below what their server tolerates.
            Duration sooner =
                    Collections.max(List.of(idleTimeout().dividedBy(4).multipliedBy(3), Duration.ofSeconds(1)));
            inForce.put(Option.KEEPALIVE_TIME, Collections.min(List.of(keepaliveTime(), sooner)));
        }
    }

    /** Returns the policy with every option at its default. */
    public static PoolPolicy defaults() {
        return DEFAULTS;
    }

    /** Returns a builder that starts from the defaults. */
    public static Builder builder() {
        return new Builder(Map.of());
    }

    /** Returns a builder that starts from the values that built this policy. */
    public Builder toBuilder() {
        return new Builder(given);
    }

    /** Ceiling on connections, those being opened and closed included. From 1 to 65,536; past it, borrowers queue. */
    public int maximumPoolSize() {
        return (int) value(Option.MAXIMUM_POOL_SIZE);
    }

    /** Whether the pool lends all that its ceiling allows (fixed), or finds the best size below it (adaptive). */
    public Sizing sizing() {
        return (Sizing) value(Option.SIZING);
    }

    /** Deadline for a whole borrow: waiting, probing, retiring and opening. */
    public Duration connectionTimeout() {
        return (Duration) value(Option.CONNECTION_TIMEOUT);
    }

    /** Connections kept warm. They are opened in the background. */
    public int minimumIdle() {
        return (int) value(Option.MINIMUM_IDLE);
    }

    /** Age at which a connection is retired. 0 switches it off. */
    public Duration maxLifetime() {
        return (Duration) value(Option.MAX_LIFETIME);
    }

    /** Each connection's lifetime is shortened by a random share up to this. */
    public double maxLifetimeJitter() {
        return (double) value(Option.MAX_LIFETIME_JITTER);
    }

    /** A connection is retired on return after this many borrows. 0 switches it off. */
    public int maxUses() {
        return (int) value(Option.MAX_USES);
    }

    /** Time unborrowed after which connections are retired, down to {@link #minimumIdle}. 0 switches it off. */
    public Duration idleTimeout() {
        return (Duration) value(Option.IDLE_TIMEOUT);
    }

    /** When the pool probes: never (none), on borrow (lazy), while idle (intervals), or both. */
    public Heartbeat heartbeat() {
        return (Heartbeat) value(Option.HEARTBEAT);
    }

    /** No probe on borrow if the connection was in use this recently. 0 probes every time. */
    public Duration aliveBypassWindow() {
        return (Duration) value(Option.ALIVE_BYPASS_WINDOW);
    }

    /**
     * How often idle connections are probed. 0 switches it off.
     *
     * <p>It reads as 0 when it is not below an active {@link #maxLifetime}, or with no {@link #minimumIdle} below
     * {@link #idleTimeout}, because it could never fire. With a {@link #minimumIdle}, one that is not below {@link
     * #idleTimeout} reads as three quarters of that, or 1 s at least.
     */
    public Duration keepaliveTime() {
        return (Duration) value(Option.KEEPALIVE_TIME);
    }

    /** Time between sweeps. */
    public Duration housekeepingInterval() {
        return (Duration) value(Option.HOUSEKEEPING_INTERVAL);
    }

    /** A borrow held longer is reported once, with the stack that borrowed. 0 switches it off. */
    public Duration leakTimeout() {
        return (Duration) value(Option.LEAK_TIMEOUT);
    }

    /** Longest a probe or a close may take. */
    public Duration validationTimeout() {
        return (Duration) value(Option.VALIDATION_TIMEOUT);
    }

    /** Longest the opening of a connection may take. */
    public Duration createTimeout() {
        return (Duration) value(Option.CREATE_TIMEOUT);
    }

    /** With this many borrowers waiting, another fails at once. 0 switches it off. */
    public int maxWaiters() {
        return (int) value(Option.MAX_WAITERS);
    }

    /** Whether borrowers wait or fail at once while the pool knows that it cannot connect. */
    public WhenUnavailable whenUnavailable() {
        return (WhenUnavailable) value(Option.WHEN_UNAVAILABLE);
    }

    /** Policies are equal if they were built from the same values, so that they also change alike. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolPolicy policy && given.equals(policy.given);
    }

    @Override
    public int hashCode() {
        return toString().hashCode(); // An enum's own hash differs from run to run.
    }

    @Override
    public String toString() {
        return "PoolPolicy" + inForce.entrySet();
    }

    private Object value(Option option) {
        return Objects.requireNonNull(inForce.get(option));
    }

    private boolean preemptsKeepalive(Duration limit) {
        return !limit.isZero() && keepaliveTime().compareTo(limit) >= 0;
    }

    private void check(Option option, Object value) {
        // Only its sign matters for a time.
        double number = value instanceof Duration time
                ? time.compareTo(Duration.ZERO)
                : value instanceof Number plain ? plain.doubleValue() : 0;
        String allowed = switch (option.range) {
            case ANY -> null;
            case POSITIVE -> number > 0 ? null : "more than 0";
            case POSITIVE_OR_OFF -> number >= 0 ? null : "more than 0, or 0 or -1 to switch it off";
            case ZERO_OR_MORE -> number >= 0 ? null : "0 or more";
            case FRACTION -> number >= 0 && number < 1 ? null : "at least 0 and below 1";
            case POOL_SIZE -> number >= 1 && number <= LARGEST_POOL ? null : "from 1 to " + LARGEST_POOL;
            case UP_TO_POOL_SIZE ->
                number >= 0 && number <= maximumPoolSize()
                        ? null
                        : "from 0 to maximumPoolSize (" + maximumPoolSize() + ")";
        };
        if (allowed != null) {
            throw new InvalidOptionException(option.label, value, allowed);
        }
    }

    /** Collects options. Each method sets the option that {@link PoolPolicy} describes under the same name. */
    public static final class Builder {
        private static final Map<Object, Object> MINUS_ONE_AS_ZERO =
                Map.of(-1, 0, Duration.ofMillis(-1), Duration.ZERO, Duration.ofSeconds(-1), Duration.ZERO);

        private final EnumMap<Option, Object> values = new EnumMap<>(Option.class);

        private Builder(Map<Option, Object> start) {
            for (Option option : Option.values()) {
                values.put(option, start.getOrDefault(option, option.byDefault));
            }
        }

        public Builder maximumPoolSize(int maximumPoolSize) {
            return set(Option.MAXIMUM_POOL_SIZE, maximumPoolSize);
        }

        public Builder sizing(Sizing sizing) {
            return set(Option.SIZING, sizing);
        }

        public Builder connectionTimeout(Duration connectionTimeout) {
            return set(Option.CONNECTION_TIMEOUT, connectionTimeout);
        }

        public Builder minimumIdle(int minimumIdle) {
            return set(Option.MINIMUM_IDLE, minimumIdle);
        }

        public Builder maxLifetime(Duration maxLifetime) {
            return set(Option.MAX_LIFETIME, maxLifetime);
        }

        public Builder maxLifetimeJitter(double maxLifetimeJitter) {
            return set(Option.MAX_LIFETIME_JITTER, maxLifetimeJitter);
        }

        public Builder maxUses(int maxUses) {
            return set(Option.MAX_USES, maxUses);
        }

        public Builder idleTimeout(Duration idleTimeout) {
            return set(Option.IDLE_TIMEOUT, idleTimeout);
        }

        public Builder heartbeat(Heartbeat heartbeat) {
            return set(Option.HEARTBEAT, heartbeat);
        }

        public Builder aliveBypassWindow(Duration aliveBypassWindow) {
            return set(Option.ALIVE_BYPASS_WINDOW, aliveBypassWindow);
        }

        public Builder keepaliveTime(Duration keepaliveTime) {
            return set(Option.KEEPALIVE_TIME, keepaliveTime);
        }

        public Builder housekeepingInterval(Duration housekeepingInterval) {
            return set(Option.HOUSEKEEPING_INTERVAL, housekeepingInterval);
        }

        public Builder leakTimeout(Duration leakTimeout) {
            return set(Option.LEAK_TIMEOUT, leakTimeout);
        }

        public Builder validationTimeout(Duration validationTimeout) {
            return set(Option.VALIDATION_TIMEOUT, validationTimeout);
        }

        public Builder createTimeout(Duration createTimeout) {
            return set(Option.CREATE_TIMEOUT, createTimeout);
        }

        public Builder maxWaiters(int maxWaiters) {
            return set(Option.MAX_WAITERS, maxWaiters);
        }

        public Builder whenUnavailable(WhenUnavailable whenUnavailable) {
            return set(Option.WHEN_UNAVAILABLE, whenUnavailable);
        }

        /**
         * Returns the policy.
         *
         * @throws InvalidOptionException if a value is impossible; the message starts with the option's name
         */
        public PoolPolicy build() {
            return new PoolPolicy(values);
        }

        private Builder set(Option option, Object value) {
            Objects.requireNonNull(value, option.label);
            values.put(
                    option,
                    option.range == Range.POSITIVE_OR_OFF ? MINUS_ONE_AS_ZERO.getOrDefault(value, value) : value);
            return this;
        }
    }
}
