package io.cpool.boot.internal.properties;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The environment's {@code cpool.*} properties, read once and sorted by pool and option. Boot's map binding would make
 * several entries of one pool's spellings, miss mixed ones such as {@code CPOOL_POOLS_ORDERSDB_MAX_USES}, and let no
 * entry inherit from {@code cpool.*}. So the keys are matched here, and then handed to Boot's binder.
 */
@Lazy // A test slice may have no pool.
public final class PropertyIndex {
    private static final Pattern LOSSY_NAME = Pattern.compile("cpool\\.pools\\.([^.\\[]*[\\p{L}&&\\P{ASCII}][^.]*)");

    private final Map<String, Property> shared = new LinkedHashMap<>();
    private final List<Property> ignored = new ArrayList<>();

    // Both by the pool's uniform name.
    private final Map<String, Map<String, Property>> perPool = new TreeMap<>();
    private final Map<String, String> spellings = new HashMap<>();
    private final Map<String, Map<String, Property>> inherited = new HashMap<>();

    /** Reads the properties as they are now, and refuses an unknown one. */
    public PropertyIndex(Environment environment) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source.getUnderlyingSource() instanceof EnumerablePropertySource<?> written) {
                Arrays.stream(written.getPropertyNames()).forEach(PropertyIndex::refuseLossyName);
            }
        }
        PropertyWalker.walk(environment, CpoolProperties.PREFIX, this::read);
    }

    /** Binds {@code cpool.*}. */
    public CpoolProperties shared() {
        return OptionBinder.bind(shared, CpoolProperties.class);
    }

    /** Binds {@code cpool.*}, and over it the pool's own properties. */
    public PoolProperties pool(String name) {
        return pool(name, Map.of());
    }

    /** Binds {@code cpool.*}, over it {@code middle} (by option), and over that the pool's own properties. */
    public PoolProperties pool(String name, Map<String, Property> middle) {
        return OptionBinder.bindPool(name, merge(name, middle));
    }

    /** Binds just the options that also apply to a pool whose policy comes from code. */
    public synchronized PoolProperties lifecycleOf(String name) {
        Map<String, Property> merged = merge(name, inherited.getOrDefault(Names.uniform(name), Map.of()));
        merged.keySet().removeIf(option -> !Options.isLifecycle(option));
        return OptionBinder.bindPool(name, merged);
    }

    /** Binds just the pool's own {@code jdbc.*}. */
    public JdbcProperties jdbcOf(String name) {
        Map<String, Property> own = new HashMap<>(section(name).properties());
        own.keySet().removeIf(option -> !Options.isJdbc(option));
        return OptionBinder.bindPool(name, own).getJdbc();
    }

    /** Returns the pool's {@code health-required}, or its own default if that is not set. */
    public boolean isHealthRequired(String name, boolean byDefault) {
        return section(name).properties().containsKey(Options.HEALTH_REQUIRED)
                ? lifecycleOf(name).isHealthRequired()
                : byDefault;
    }

    /** Has {@link #lifecycleOf} read these properties, by option, over {@code cpool.*} and under the pool's own. */
    public synchronized void inherit(String name, Map<String, Property> middle) {
        inherited.put(Names.uniform(name), Map.copyOf(middle));
    }

    /** Gives a pool the properties under its usual name too. Those under the name that it now has outrank them. */
    public synchronized void rename(String usual, String name) {
        Map<String, Property> moved = Names.same(usual, name) ? null : perPool.remove(Names.uniform(usual));
        if (moved != null) {
            moved.putAll(section(name).properties());
            perPool.put(Names.uniform(name), moved);
            spellings.putIfAbsent(Names.uniform(name), name);
        }
    }

    private Map<String, Property> merge(String name, Map<String, Property> middle) {
        Map<String, Property> merged = new HashMap<>(shared);
        merged.keySet().retainAll(Options.PER_POOL.keySet());
        merged.putAll(middle);
        merged.putAll(section(name).properties());
        return merged;
    }

    /** Returns the properties under {@code cpool.pools.<name>}, which may be none. */
    public synchronized PoolSection section(String name) {
        String uniform = Names.uniform(name);
        return new PoolSection(spellings.getOrDefault(uniform, name), perPool.getOrDefault(uniform, Map.of()));
    }

    public synchronized List<PoolSection> sections() {
        return perPool.keySet().stream().map(this::section).toList();
    }

    /** Returns the environment variables and system properties that start like ours but name no option. */
    public List<Property> ignored() {
        return List.copyOf(ignored);
    }

    /** Boot drops such letters from a key, which would rename a pool or merge two. */
    private static void refuseLossyName(String key) {
        Matcher name = LOSSY_NAME.matcher(key);
        if (name.lookingAt()) {
            throw new CpoolConfigurationException(
                    key + " has letters outside ASCII in the pool's name, which Spring Boot drops.",
                    "Put the name in brackets: cpool.pools[%1$s], or \"[%1$s]\" in YAML.".formatted(name.group(1)));
        }
    }

    private void read(Property property, ConfigurationPropertySource source) {
        if (Names.same(property.path().get(0), "pools")) {
            readPoolKey(property, source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource);
            return;
        }
        if (property.value().isBlank() && Options.isGroup(property.path(), Options.SHARED)) {
            return;
        }
        String option = Options.matchShared(property.path());
        if (option != null) {
            Options.keep(shared, option, property);
        } else if (new UnboundElementsSourceFilter().apply(source)) {
            throw unknown(property, "cpool", Options.SHARED.keySet() + ", and pools.<name>.<option>");
        } else {
            // Others use this prefix too: Kubernetes sets CPOOL_SERVICE_HOST for a service named cpool.
            ignored.add(property);
        }
    }

    private void readPoolKey(Property property, boolean variable) {
        List<String> path = property.path().subList(1, property.path().size());
        // In a variable, underscores part both the words of a name and the levels, so the name may be several words.
        for (int words = 1; words < path.size() && (variable || words == 1); words++) {
            String option = Options.matchPerPool(path.subList(words, path.size()));
            if (option != null) {
                String name = String.join("-", path.subList(0, words));
                // The last file's spelling wins, so that an override does not rename the pool.
                spellings.merge(Names.uniform(name), name, (earlier, later) -> variable ? earlier : later);
                Options.keep(
                        perPool.computeIfAbsent(Names.uniform(name), unused -> new LinkedHashMap<>()),
                        option,
                        property);
                return;
            }
        }
        boolean empty = property.value().isBlank()
                && (path.isEmpty() || Options.isGroup(path.subList(1, path.size()), Options.PER_POOL));
        if (!empty) {
            throw unknown(property, "cpool.pools.<name>", Options.PER_POOL.keySet() + ", and jdbc.properties.*");
        }
    }

    private static CpoolConfigurationException unknown(Property property, String prefix, String options) {
        return new CpoolConfigurationException(
                property + " is not an option of cpool.",
                "Correct or remove it. The options under " + prefix + " are " + options + ".");
    }
}
