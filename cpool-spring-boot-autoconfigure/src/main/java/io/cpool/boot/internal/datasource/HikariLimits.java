package io.cpool.boot.internal.datasource;

import io.cpool.PoolPolicy;
import io.cpool.boot.internal.properties.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.NumberUtils;

/** Corrects the sizes and times under HikariCP's keys as HikariCP does, and gives the times their unit. */
final class HikariLimits {
    private static final List<String> TIMES = List.of(
            "connection-timeout",
            "validation-timeout",
            "idle-timeout",
            "max-lifetime",
            "keepalive-time",
            "leak-timeout");

    private final Map<String, Property> options;
    private final List<String> remarks;
    private final Function<Map<String, Property>, PoolPolicy> policyWith;

    /** The times that are plain numbers. HikariCP cannot read one with a unit, so that one is meant for cpool. */
    private final Map<String, Long> millis = new HashMap<>();

    private HikariLimits(
            Map<String, Property> options,
            List<String> remarks,
            Function<Map<String, Property>, PoolPolicy> policyWith) {
        this.options = options;
        this.remarks = remarks;
        this.policyWith = policyWith;
    }

    /** Returns the corrected options, and adds a remark for each correction. */
    static Map<String, Property> correct(
            Map<String, Property> written,
            List<String> remarks,
            Function<Map<String, Property>, PoolPolicy> policyWith) {
        var limits = new HikariLimits(new HashMap<>(written), remarks, policyWith);
        limits.addUnits();
        limits.applyFloors();
        limits.capMinimumIdle();
        limits.compareWithOtherOptions();
        return limits.options;
    }

    /** Reads a number as Boot does. */
    static @Nullable Long number(@Nullable Property property) {
        try {
            return property == null ? null : NumberUtils.parseNumber(property.value(), Long.class);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private void addUnits() {
        for (String option : TIMES) {
            Long typed = number(options.get(option));
            if (typed != null) {
                // HikariCP reads a connection timeout of 0 as all but endless.
                long time = typed == 0 && option.equals("connection-timeout") ? Integer.MAX_VALUE : typed;
                millis.put(option, time);
                set(option, time + "ms");
            }
        }
    }

    private void applyFloors() {
        for (String option : List.of("connection-timeout", "validation-timeout")) {
            if (isUnder(option, 250)) {
                remark(option, "applies although HikariCP refuses anything under 250");
            }
        }
        if (isUnder("max-lifetime", 30_000)) {
            ignore("max-lifetime", "it is under 30000");
        }
        if (isUnder("idle-timeout", 10_000) && time("idle-timeout") > 0) {
            ignore("idle-timeout", "it is under 10000");
        }
        if (isUnder("keepalive-time", 30_000)) {
            switchOff("keepalive-time", "it is under 30000");
        }
        if (isUnder("leak-timeout", 2_000)) {
            switchOff("leak-timeout", "it is under 2000");
        }
    }

    private void capMinimumIdle() {
        Property minimum = options.get("minimum-idle");
        Long typed = number(minimum);
        if (minimum != null && typed != null) {
            set("minimum-idle", "0");
            int maximum = policyWith.apply(options).maximumPoolSize();
            set("minimum-idle", Long.toString(Math.min(typed, maximum)));
            if (typed > maximum) {
                remarks.add("%s is lowered to the pool's size, %d.".formatted(minimum.key(), maximum));
            }
        }
    }

    private void compareWithOtherOptions() {
        PoolPolicy policy = policyWith.apply(options);
        long lifetime = policy.maxLifetime().isZero()
                ? Long.MAX_VALUE
                : policy.maxLifetime().toMillis();
        if (time("keepalive-time") >= lifetime) {
            switchOff("keepalive-time", "it is not below max-lifetime");
        }
        if (time("leak-timeout") > lifetime) {
            switchOff("leak-timeout", "it is above max-lifetime");
        }
        boolean fixedSize = policy.minimumIdle() == policy.maximumPoolSize()
                || (policy.minimumIdle() == 0 && !options.containsKey("minimum-idle"));
        if (time("idle-timeout") > 0 && fixedSize) {
            ignore("idle-timeout", "no minimum-idle below the pool's size goes with it");
        } else if (time("idle-timeout") > lifetime - 1000) {
            switchOff("idle-timeout", "it is not a second below max-lifetime");
        }
        // HikariCP gives a login as long as a borrow. A shorter limit would be wrong: not every driver obeys
        // HikariCP's.
        Property timeout = options.get("connection-timeout");
        if (timeout != null && policy.connectionTimeout().compareTo(policy.createTimeout()) > 0) {
            options.put(
                    "create-timeout",
                    timeout.withValue(policy.connectionTimeout().toMillis() + "ms"));
        }
    }

    private long time(String option) {
        return millis.getOrDefault(option, 0L);
    }

    private boolean isUnder(String option, long floor) {
        return time(option) != 0 && time(option) < floor;
    }

    private void ignore(String option, String reason) {
        remark(option, "is ignored as in HikariCP, because " + reason);
        millis.remove(option);
        options.remove(option);
    }

    private void switchOff(String option, String reason) {
        remark(option, "is switched off as in HikariCP, because " + reason);
        millis.remove(option);
        set(option, "0");
    }

    private void remark(String option, String outcome) {
        Property property = options.get(option);
        if (property != null) {
            remarks.add("%s is %d milliseconds, and %s.".formatted(property.key(), time(option), outcome));
        }
    }

    private void set(String option, String value) {
        options.computeIfPresent(option, (unused, property) -> property.withValue(value));
    }
}
