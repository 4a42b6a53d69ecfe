package io.cpool.boot.internal.properties;

import io.cpool.jdbc.Isolation;
import io.cpool.jdbc.JdbcConnectionFactory;
import io.cpool.jdbc.MissingDriverException;
import io.cpool.jdbc.SessionReset;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.Conventions;

/**
 * {@code cpool.pools.<name>.jdbc.*}.
 *
 * @param url JDBC URL. Setting it declares the pool.
 * @param replicas JDBC URLs of the replicas that serve read-only transactions. Only for a DataSource bean, such as the main one.
 * @param replicaReads Whether a read sees every write that this DataSource has committed, or may use any replica that is within the lag limit.
 * @param maxReplicaLag How old other writes may be when a replica is read. 0 is no limit.
 * @param username User to log in as.
 * @param password Password, used exactly as given.
 * @param driverClassName The driver's class. By default, the driver that accepts the URL.
 * @param autoCommit Auto-commit mode that each borrow starts in. By default, the driver's.
 * @param readOnly Whether each borrow starts read-only. By default, as the driver has it.
 * @param isolation Transaction isolation that each borrow starts with. By default, the driver's.
 * @param catalog Catalog that each borrow starts in.
 * @param schema Schema that each borrow starts in.
 * @param initSql SQL that is run and committed on each new connection.
 * @param testQuery Query to probe with, in place of the driver's own check.
 * @param sessionReset When session state that SQL changed is undone on return.
 * @param harmlessRoutines Functions and procedures that leave nothing in the session, so that calling them costs no reset.
 * @param shareIdle Whether a DataSource's connection gives its server connection back between transactions and statements.
 * @param properties Properties that are passed to the driver with the URL.
 */
public record JdbcProperties(
        @Nullable String url,
        @DefaultValue List<String> replicas,
        @DefaultValue("current") ReplicaReads replicaReads,
        @DefaultValue("5s") Duration maxReplicaLag,
        @Nullable String username,
        @Nullable String password,
        @Nullable String driverClassName,
        @Nullable Boolean autoCommit,
        @Nullable Boolean readOnly,
        @Nullable Isolation isolation,
        @Nullable String catalog,
        @Nullable String schema,
        @Nullable String initSql,
        @Nullable String testQuery,
        @DefaultValue("auto") SessionReset sessionReset,
        @DefaultValue Set<String> harmlessRoutines,
        @DefaultValue("false") boolean shareIdle,
        @DefaultValue Map<String, String> properties) {

    /** Which replicas a read may use. */
    public enum ReplicaReads {
        /** Only one that has every write which this DataSource has committed. */
        CURRENT,
        /** Any that is within the lag limit. */
        ANY
    }

    /** Returns the adapter, or stops start-up with a report. */
    public JdbcConnectionFactory toAdapter(String pool) {
        String prefix = "cpool.pools." + pool + ".jdbc";
        if (url == null || url.isBlank()) {
            throw new CpoolConfigurationException(prefix + ".url is not set, or empty.", "Set it to a JDBC URL.");
        }
        if (!replicas.isEmpty()) {
            throw new CpoolConfigurationException(
                    "%s.replicas cannot apply, because %s.url declares a plain pool.".formatted(prefix, prefix),
                    "Use it for the main DataSource, as cpool.pools.data-source.jdbc.replicas, or for a DataSource bean"
                            + " of your own.");
        }
        try {
            return JdbcConnectionFactory.withOptions(applyTo(JdbcOptions.defaults(), Options.PER_POOL.keySet()));
        } catch (MissingDriverException e) {
            String key =
                    prefix + (driverClassName == null || driverClassName.isBlank() ? ".url" : ".driver-class-name");
            throw new CpoolConfigurationException(
                    key + " has no driver: " + e.getMessage(),
                    "Add the database's JDBC driver to the application's dependencies, or correct " + key + ".",
                    e);
        } catch (IllegalArgumentException e) {
            throw new CpoolConfigurationException(
                    prefix + " cannot be used: " + e.getMessage(),
                    "Correct " + prefix + ".url or the keys beside it.",
                    e);
        }
    }

    /** Sets only these {@linkplain Options options}, and adds the driver's properties, so that all else stays as it is. */
    public JdbcOptions applyTo(JdbcOptions earlier, Set<String> options) {
        JdbcOptions result = earlier.plusProperties(properties);
        BeanWrapper values = new BeanWrapperImpl(this);
        for (String option : options) {
            if (Options.isJdbc(option) && !Options.isDriverProperty(option) && !Options.ROUTING.contains(option)) {
                String name = Conventions.attributeNameToPropertyName(option.substring("jdbc.".length()));
                result = result.withNamed(name, values.getPropertyValue(name));
            }
        }
        return result;
    }

    /** Shows no value, since the URL and the properties may hold a password too. */
    @Override
    public String toString() {
        return "JdbcProperties";
    }
}
