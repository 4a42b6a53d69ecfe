package io.cpool.boot.internal.replicas;

import io.cpool.PoolPolicy;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Options;
import io.cpool.boot.internal.properties.PoolSection;
import io.cpool.boot.internal.properties.Property;
import io.cpool.boot.internal.properties.PropertyIndex;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Lays one replica's URL, and the properties under its name, over the primary's settings. */
final class ReplicaSettings {
    private static final String MINIMUM_IDLE = "minimum-idle";

    /** Routing decides these for every replica. */
    private static final Set<String> FIXED = Set.of("when-unavailable", "jdbc.read-only", "jdbc.url");

    /** As a parameter, among the keys of a MySQL host, or before the host. */
    private static final Pattern USER_IN_URL =
            Pattern.compile("(?i)[?&;(,]\\s*user(name)?\\s*=|://[^/?;@]+@|:(thin|oci):[^@]+@");

    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)[?&;(,]\\s*password\\s*=|://[^/?;@]+:[^/?;@]*@|:(thin|oci):[^@]+/[^@]+@");

    /** A read that needs the primary would reach one of that driver's replicas. */
    private static final Pattern ROUTES_READS = Pattern.compile("(?i):replication:|readWriteSplitting");

    private final PropertyIndex properties;
    private final PoolSection own;
    private final String name;
    private final String url;
    private final Property list;

    ReplicaSettings(PropertyIndex properties, String name, String url, Property list) {
        this.properties = properties;
        this.name = name;
        this.url = url;
        this.list = list;
        own = properties.section(name);
        List<Property> unread = own.select(option -> FIXED.contains(option)
                || Options.ROUTING.contains(option)
                || Options.isRedis(option)
                || option.equals(Options.MAXIMUM_TOTAL));
        if (!unread.isEmpty()) {
            throw new CpoolConfigurationException(
                    "%s has no effect on a replica.".formatted(unread.get(0)),
                    "Remove it. A replica's URL and the routing of reads are set under its primary's name.");
        }
    }

    JdbcOptions options(JdbcOptions primary) {
        String primaryUrl = primary.get(JdbcOptions.URL);
        if (primaryUrl == null) {
            throw new CpoolConfigurationException(
                    "%s cannot apply, because the primary does not connect by a URL.".formatted(list),
                    "Give the primary its URL and login, which the replicas then share, or remove the replicas.");
        } else if (ROUTES_READS
                .matcher(primaryUrl + primary.require(JdbcOptions.PROPERTIES))
                .find()) {
            throw new CpoolConfigurationException(
                    "%s cannot apply, because the primary's driver sends reads to replicas itself.".formatted(list),
                    "Give the primary a URL that leads only to it, or remove the replicas.");
        }
        JdbcOptions options = primary.with(JdbcOptions.URL, url);
        // Some drivers prefer a property to the URL, and a supplier outranks both, so the primary's have to go.
        if (hasOwn("user", "jdbc.username", USER_IN_URL)) {
            options = without(options, "user", JdbcOptions.USERNAME);
        }
        if (hasOwn("password", "jdbc.password", PASSWORD_IN_URL)) {
            options = without(options, "password", JdbcOptions.PASSWORD);
        }
        return properties.jdbcOf(name).applyTo(options, own.properties().keySet());
    }

    private boolean hasOwn(String driverProperty, String option, Pattern inUrl) {
        return own.properties().containsKey(option)
                || own.properties().containsKey(Options.driverProperty(List.of(driverProperty)))
                || inUrl.matcher(url).find();
    }

    private static JdbcOptions without(JdbcOptions options, String driverProperty, JdbcOptions.Option<String> option) {
        Map<String, String> rest = new LinkedHashMap<>(options.require(JdbcOptions.PROPERTIES));
        rest.remove(driverProperty);
        return options.with(option, null).with(JdbcOptions.CREDENTIALS, null).with(JdbcOptions.PROPERTIES, rest);
    }

    /** The primary's policy may come from code, so it is turned into properties for the replica's own to lie over. */
    PoolPolicy policy(PoolPolicy primary) {
        if (own.select(Options.POLICY::contains).isEmpty()) {
            return primary;
        }
        Map<String, Property> inherited = new HashMap<>();
        Options.valuesOf(primary).forEach((option, value) -> inherited.put(option, list.withValue(value.toString())));
        inherited.put(MINIMUM_IDLE, list.withValue("0"));
        PoolPolicy policy = properties.pool(name, inherited).toPolicy();
        return own.properties().containsKey(MINIMUM_IDLE)
                ? policy
                : policy.toBuilder()
                        .minimumIdle(Math.min(primary.minimumIdle(), policy.maximumPoolSize()))
                        .build();
    }
}
