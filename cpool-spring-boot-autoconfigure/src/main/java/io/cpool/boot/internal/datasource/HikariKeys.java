package io.cpool.boot.internal.datasource;

import io.cpool.PoolPolicy;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.properties.Options;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyWalker;
import io.cpool.jdbc.CpoolDataSource;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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

    private static final String DRIVER_PROPERTIES = "datasourceproperties";

    private static final Set<String> BEAN_PROPERTIES = Arrays.stream(
                    BeanUtils.getPropertyDescriptors(CpoolDataSource.class))
            .filter(property -> property.getWriteMethod() != null)
            .map(property -> Names.uniform(property.getName()))
            .collect(Collectors.toSet());

    private final Map<String, Property> options = new LinkedHashMap<>();
    private final Map<String, Property> unmatched = new LinkedHashMap<>();
    private final List<String> remarks = new ArrayList<>();
    private final Environment environment;
    private @Nullable Property poolName;

    /** No keys. */
    HikariKeys(Environment environment) {
        this.environment = environment;
    }

    /** If {@code bound}, Boot has bound the prefix to the DataSource, so its own bean properties are taken care of. */
    HikariKeys(Environment environment, String prefix, boolean bound) {
        this(environment);
        PropertyWalker.walk(environment, prefix, (property, source) -> read(property));
        poolName = unmatched.remove("poolname");
        Optional.ofNullable(unmatched.remove(DRIVER_PROPERTIES)).ifPresent(this::readDriverProperties);
        Optional.ofNullable(unmatched.remove("initializationfailtimeout")).ifPresent(this::readFailFast);
        if (bound) {
            unmatched.keySet().removeIf(key -> BEAN_PROPERTIES.contains(key) || key.startsWith("properties"));
        }
    }

    /** Returns the keys that have a counterpart, by its option, with the values that HikariCP would make of them. */
    Map<String, Property> options(Function<Map<String, Property>, PoolPolicy> policyWith) {
        return HikariLimits.correct(options, remarks, policyWith);
    }

    @Nullable
    String poolName() {
        return poolName == null ? null : poolName.value().strip();
    }

    /** Sources come highest first. A variable's underscores make a path of one name, so the path is joined. */
    private void read(Property property) {
        List<String> path = property.path();
        String name = "";
        for (int i = 0; i < path.size(); i++) {
            name += Names.uniform(path.get(i));
            if (name.equals(DRIVER_PROPERTIES) && i + 1 < path.size()) {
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
            options.put(option, property);
        }
    }

    /** Boot reads the one-line form as a properties file, and only if there is no key below it. */
    private void readDriverProperties(Property text) {
        if (options.keySet().stream().anyMatch(Options::isDriverProperty)) {
            remarks.add(text.key() + " is ignored as with HikariCP, because there are keys below it too.");
            return;
        }
        var properties = new Properties();
        try {
            properties.load(new StringReader(text.value()));
        } catch (IOException | IllegalArgumentException e) {
            throw new CpoolConfigurationException(text + " cannot be read.", "Write a name=value on each line.", e);
        }
        for (String name : properties.stringPropertyNames()) {
            options.put(Options.driverProperty(List.of(name)), text.withValue(properties.getProperty(name)));
        }
    }

    private void readFailFast(Property timeout) {
        Long millis = HikariLimits.number(timeout);
        if (millis == null) {
            throw new CpoolConfigurationException(
                    "%s is '%s', which cannot be read.".formatted(timeout, timeout.value()),
                    "Write a whole number of milliseconds. Above 0, start-up stops if the pool cannot connect.");
        }
        options.put("fail-fast", timeout.withValue(Boolean.toString(millis > 0)));
    }

    /** Stops start-up if ignoring a key could lead to another database, or another login, than with HikariCP. */
    void refuseOtherTarget() {
        Property type = unmatched.get("datasourceclassname");
        if (type != null) {
            throw new CpoolConfigurationException(
                    type + " makes HikariCP ignore the JDBC URL, but cpool connects by the URL.",
                    "Remove it, and name the same database in spring.datasource.url, or in the bean's own URL.");
        }
        Property provider = unmatched.get("credentialsproviderclassname");
        if (provider != null) {
            throw new CpoolConfigurationException(
                    provider + " gives the login, but cpool cannot call a class that is written for HikariCP.",
                    "Remove it, and give CpoolDataSource.setCredentials a supplier.");
        }
        // Without a URL, Boot would connect to an embedded database. With one, HikariCP ignores this key too.
        Property jndi = unmatched.get("datasourcejndi");
        if (jndi != null
                && jndi.key().startsWith(PREFIX)
                && !options.containsKey("jdbc.url")
                && environment.getProperty("spring.datasource.url", "").isBlank()) {
            throw new CpoolConfigurationException(
                    jndi + " says where the database is, but cpool needs a JDBC URL.",
                    "Replace it with spring.datasource.url.");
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
