package io.cpool.boot.datasource;

import io.cpool.boot.properties.CpoolConfigurationException;
import io.cpool.boot.properties.Names;
import io.cpool.boot.properties.Options;
import io.cpool.boot.properties.Property;
import io.cpool.boot.properties.PropertyWalker;
import io.cpool.jdbc.CpoolDataSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeanUtils;
import org.springframework.core.env.Environment;

/** The HikariCP keys under one prefix, translated to cpool's options. */
final class HikariKeys {
    static final String PREFIX = "spring.datasource.hikari";
    private static final Logger log = LoggerFactory.getLogger(HikariKeys.class);

    private static final Map<String, String> COUNTERPARTS = Map.ofEntries(
            Map.entry("maximumpoolsize", "maximum-pool-size"),
            Map.entry("minimumidle", "minimum-idle"),
            Map.entry("connectiontimeout", "connection-timeout"),
            Map.entry("validationtimeout", "validation-timeout"),
            Map.entry("idletimeout", "idle-timeout"),
            Map.entry("maxlifetime", "max-lifetime"),
            Map.entry("keepalivetime", "keepalive-time"),
            Map.entry("leakdetectionthreshold", "leak-timeout"),
            Map.entry("jdbcurl", "jdbc.url"),
            Map.entry("username", "jdbc.username"),
            Map.entry("password", "jdbc.password"),
            Map.entry("driverclassname", "jdbc.driver-class-name"),
            Map.entry("autocommit", "jdbc.auto-commit"),
            Map.entry("readonly", "jdbc.read-only"),
            Map.entry("transactionisolation", "jdbc.isolation"),
            Map.entry("catalog", "jdbc.catalog"),
            Map.entry("schema", "jdbc.schema"),
            Map.entry("connectioninitsql", "jdbc.init-sql"),
            Map.entry("connectiontestquery", "jdbc.test-query"));

    /** The times, in milliseconds, and the least of each that HikariCP takes. It ignores or refuses a shorter one. */
    private static final Map<String, Long> FLOORS = Map.of(
            "connection-timeout", 250L,
            "validation-timeout", 250L,
            "idle-timeout", 10_000L,
            "max-lifetime", 30_000L,
            "keepalive-time", 30_000L,
            "leak-timeout", 2_000L);

    private static final Set<String> BEAN_PROPERTIES = Arrays.stream(
                    BeanUtils.getPropertyDescriptors(CpoolDataSource.class))
            .filter(property -> property.getWriteMethod() != null)
            .map(property -> Names.uniform(property.getName()))
            .collect(Collectors.toSet());

    private final Map<String, Property> options = new LinkedHashMap<>();
    private final Map<String, Property> unmatched = new LinkedHashMap<>();
    private final List<String> remarks = new ArrayList<>();
    private final Environment environment;

    /** No keys. */
    HikariKeys(Environment environment) {
        this.environment = environment;
    }

    /** If {@code bound}, Boot has bound the prefix to the DataSource, so its own bean properties are taken care of. */
    HikariKeys(Environment environment, String prefix, boolean bound) {
        this(environment);
        PropertyWalker.walk(environment, prefix, (property, source) -> read(property));
        if (bound) {
            unmatched.keySet().removeIf(key -> BEAN_PROPERTIES.contains(key) || key.startsWith("properties"));
        }
    }

    /** Returns the keys that have a counterpart, by its option, with a unit added to times. */
    Map<String, Property> options() {
        return Collections.unmodifiableMap(options);
    }

    /** Sources come highest first. A variable's underscores make a path of one name, so the path is joined. */
    private void read(Property property) {
        List<String> path = property.path();
        String name = "";
        for (int i = 0; i < path.size(); i++) {
            name += Names.uniform(path.get(i));
            if (name.equals("datasourceproperties") && i + 1 < path.size()) {
                Options.keep(options, Options.driverProperty(path.subList(i + 1, path.size())), property);
                return;
            }
        }
        String option = COUNTERPARTS.get(name);
        if (property.value().isBlank() && !"jdbc.password".equals(option)) {
            return;
        }
        if (option == null) {
            unmatched.putIfAbsent(name, property);
        } else if (!options.containsKey(option)) {
            options.put(option, withUnit(option, property));
        }
    }

    private Property withUnit(String option, Property property) {
        Long floor = FLOORS.get(option);
        if (floor == null || !property.value().strip().matches("\\+?\\d{1,19}")) {
            return property;
        }
        double typed = Double.parseDouble(property.value());
        // HikariCP reads a connection timeout of 0 as all but endless.
        long millis = typed == 0 && option.equals("connection-timeout") ? Integer.MAX_VALUE : (long) typed;
        if (millis > 0 && millis < floor) {
            remarks.add("%s is %d milliseconds, and applies although HikariCP takes nothing under %d."
                    .formatted(property.key(), millis, floor));
        }
        return property.withValue(millis + "ms");
    }

    /** HikariCP lowers a minimum that is above the maximum, so an application that has one must still start. */
    void capMinimumIdle(ToIntFunction<Map<String, Property>> maximumWith) {
        Property minimum = options.get("minimum-idle");
        if (minimum != null && minimum.value().strip().matches("\\d{1,9}")) {
            Map<String, Property> without = new HashMap<>(options);
            without.put("minimum-idle", minimum.withValue("0"));
            int maximum = maximumWith.applyAsInt(without);
            if (Integer.parseInt(minimum.value().strip()) > maximum) {
                options.put("minimum-idle", minimum.withValue(Integer.toString(maximum)));
                remarks.add("%s is lowered to the pool's size, %d.".formatted(minimum.key(), maximum));
            }
        }
    }

    /** Without a URL, Boot would connect to an embedded database in place of the one that these keys name. */
    void refuseOtherAddress() {
        for (String name : List.of("datasourceclassname", "datasourcejndi")) {
            Property property = unmatched.get(name);
            if (property != null
                    && property.key().startsWith(PREFIX)
                    && environment.getProperty("spring.datasource.url", "").isBlank()) {
                throw new CpoolConfigurationException(
                        property + " says where the database is, but cpool needs a JDBC URL.",
                        "Replace it with spring.datasource.url.");
            }
        }
    }

    /** Logs at most one warning, which names keys and never shows a text value. */
    void warn(String pool) {
        List<String> sentences = new ArrayList<>(remarks);
        if (!unmatched.isEmpty()) {
            List<String> keys =
                    unmatched.values().stream().map(Property::key).sorted().toList();
            sentences.add(0, "These keys have no counterpart in cpool, and are ignored: " + keys + ".");
        }
        if (!sentences.isEmpty()) {
            log.warn("Pool '{}' reads HikariCP's settings. {}", pool, String.join(" ", sentences));
        }
    }
}
