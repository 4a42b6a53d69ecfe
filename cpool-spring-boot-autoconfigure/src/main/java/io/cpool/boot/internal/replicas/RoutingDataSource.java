package io.cpool.boot.internal.replicas;

import io.cpool.boot.internal.properties.CpoolConfigurationException;
import io.cpool.boot.internal.properties.Property;
import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.internal.replicas.ReplicaSet;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What the application gets in place of a primary that has replicas. It unwraps to the primary. */
public class RoutingDataSource extends DelegatingDataSource {
    private final CpoolDataSource primary;
    private final ReplicaSet replicas;
    private final Defaults defaults;
    private final Property property;

    RoutingDataSource(CpoolDataSource primary, ReplicaSet replicas, Property property) {
        super(primary);
        this.primary = primary;
        this.replicas = replicas;
        this.property = property;
        defaults = new Defaults(primary, replicas);
    }

    public ReplicaSet replicas() {
        return replicas;
    }

    /** For the end of start-up. Returns the servers, or stops it with a report. */
    public List<ReplicaSet.Server> start() {
        try {
            replicas.catchUp(); // A migration with a login of its own does not go through this DataSource.
            return replicas.servers();
        } catch (IllegalArgumentException e) {
            throw new CpoolConfigurationException(
                    "%s cannot apply, because its %s.".formatted(property, e.getMessage()),
                    "Correct it. A replica takes the primary's driver, login and JDBC options.",
                    e);
        }
    }

    @Override
    public Connection getConnection() {
        return new RoutedConnection(primary, replicas, defaults).proxy();
    }

    /** Boot 4.0 unwraps to DataSource to find the URL for a migration that has a login of its own. */
    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type == DataSource.class ? type.cast(primary) : super.unwrap(type);
    }

    @Override
    public String toString() {
        return primary + " and its replicas";
    }
}
