package io.cpool.jdbc.internal.options;

import io.cpool.jdbc.Credentials;
import io.cpool.jdbc.ErrorClassifier;
import io.cpool.jdbc.Isolation;
import io.cpool.jdbc.SessionReset;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The options of a JDBC adapter. It is immutable. One that is null is left to the driver. */
public final class JdbcOptions {
    private static final Map<String, Option<?>> BY_NAME = new LinkedHashMap<>();

    // Each option's name, default and clean form. The name is that of its builder method and its bean property.
    public static final Option<String> URL = plain("url");
    public static final Option<DataSource> DRIVER_SOURCE = plain("driverSource");
    public static final Option<String> USERNAME = text("username");
    public static final Option<String> PASSWORD = plain("password");
    public static final Option<Supplier<Credentials>> CREDENTIALS = plain("credentials");
    public static final Option<String> DRIVER_CLASS_NAME = text("driverClassName");
    public static final Option<Map<String, String>> PROPERTIES =
            new Option<>("properties", Map.of(), JdbcOptions::cleanProperties);
    public static final Option<Boolean> AUTO_COMMIT = plain("autoCommit");
    public static final Option<Boolean> READ_ONLY = plain("readOnly");
    public static final Option<Isolation> ISOLATION = plain("isolation");
    public static final Option<String> CATALOG = text("catalog");
    public static final Option<String> SCHEMA = text("schema");
    public static final Option<String> INIT_SQL = text("initSql");
    public static final Option<String> TEST_QUERY = text("testQuery");
    public static final Option<SessionReset> SESSION_RESET =
            new Option<>("sessionReset", SessionReset.AUTO, same -> same);
    public static final Option<Set<String>> HARMLESS_ROUTINES =
            new Option<>("harmlessRoutines", Set.of(), JdbcOptions::cleanRoutines);
    public static final Option<Boolean> SHARE_IDLE = new Option<>("shareIdle", false, same -> same);
    public static final Option<ErrorClassifier> ERROR_CLASSIFIER =
            new Option<>("errorClassifier", ErrorClassifier.standard(), same -> same);

    // Not for users: the routing of reads sets these, on a replica and on its primary.
    public static final Option<Boolean> REPLICA = new Option<>("replica", false, same -> same);
    public static final Option<WriteListener> WRITE_LISTENER = plain("writeListener");

    /** One option. If it has a default, it cannot be unset. */
    public static final class Option<V> {
        private final String name;
        private final @Nullable V byDefault;
        private final Cleaner<V> cleaner;

        private Option(String name, @Nullable V byDefault, Cleaner<V> cleaner) {
            this.name = name;
            this.byDefault = byDefault;
            this.cleaner = cleaner;
            BY_NAME.put(name, this);
        }
    }

    private interface Cleaner<V> {
        @Nullable
        V clean(V given);
    }

    private final Map<Option<?>, @Nullable Object> values;

    /** That of the thread that configures. A DataSource builds its adapter on whichever thread borrows first. */
    private final @Nullable ClassLoader driverLoader;

    private JdbcOptions(Map<Option<?>, @Nullable Object> values, @Nullable ClassLoader driverLoader) {
        this.values = values;
        this.driverLoader = driverLoader;
    }

    public static JdbcOptions defaults() {
        Map<Option<?>, @Nullable Object> values = new HashMap<>();
        BY_NAME.values().forEach(option -> values.put(option, option.byDefault));
        return new JdbcOptions(values, Thread.currentThread().getContextClassLoader());
    }

    @SuppressWarnings("unchecked") // Each was put there under its own option.
    public <V> @Nullable V get(Option<V> option) {
        return (V) values.get(option);
    }

    /** For an option that has a default. */
    public <V> V require(Option<V> option) {
        return Objects.requireNonNull(get(option));
    }

    public @Nullable ClassLoader driverLoader() {
        return driverLoader;
    }

    public <V> JdbcOptions with(Option<V> option, @Nullable V value) {
        if (option.byDefault != null) {
            Objects.requireNonNull(value, option.name);
        }
        Map<Option<?>, @Nullable Object> next = new HashMap<>(values);
        next.put(option, value == null ? null : option.cleaner.clean(value));
        boolean namesDriver = option.name.equals(DRIVER_CLASS_NAME.name);
        return new JdbcOptions(next, namesDriver ? Thread.currentThread().getContextClassLoader() : driverLoader);
    }

    /** Adds to the driver's properties, and replaces those of the same name. */
    public JdbcOptions plusProperties(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(require(PROPERTIES));
        all.putAll(more);
        return with(PROPERTIES, all);
    }

    /** Sets the option of this name, from a bean property that has its type. */
    @SuppressWarnings("unchecked")
    public JdbcOptions withNamed(String name, @Nullable Object value) {
        return with((Option<Object>) Objects.requireNonNull(BY_NAME.get(name), name), value);
    }

    /** Returns the options in which this differs from the other, by name, each with its value here. */
    public Map<String, @Nullable Object> changesSince(JdbcOptions other) {
        Map<String, @Nullable Object> changes = new LinkedHashMap<>();
        for (Option<?> option : BY_NAME.values()) {
            if (!Objects.equals(get(option), other.get(option))) {
                changes.put(option.name, get(option));
            }
        }
        return changes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JdbcOptions options && values.equals(options.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    private static <V> Option<V> plain(String name) {
        return new Option<>(name, null, same -> same);
    }

    /** Blank text leaves the option unset. */
    private static Option<String> text(String name) {
        return new Option<>(name, null, text -> text.isBlank() ? null : text.strip());
    }

    private static Map<String, String> cleanProperties(Map<String, String> properties) {
        Map<String, String> copy = new LinkedHashMap<>();
        properties.forEach((name, value) -> copy.put(
                Objects.requireNonNull(name, "name"),
                Objects.requireNonNull(value, () -> "The driver property " + name + " has no value")));
        return Collections.unmodifiableMap(copy);
    }

    private static Set<String> cleanRoutines(Set<String> names) {
        Set<String> all = new HashSet<>();
        for (String name : names) {
            String plain = name.strip().replaceAll("[\"`]|\\(\\)$", "").toLowerCase(Locale.ROOT);
            if (!plain.equals("*") && plain.matches("(?s).*[*%,;()].*")) {
                throw new IllegalArgumentException(
                        "harmlessRoutines has '" + name + "', but each entry must be one name, or * alone");
            }
            all.add(plain);
        }
        all.remove("");
        return Set.copyOf(all);
    }
}
