package io.cpool.jdbc.internal.replicas;

import io.cpool.ConnectionPool;
import io.cpool.jdbc.internal.options.LiveSettings;
import java.sql.Connection;

/** What this package needs of a {@code CpoolDataSource}. */
public interface Source {

    /** Builds the pool on the first call, without connecting. */
    ConnectionPool<Connection> pool();

    LiveSettings settings();

    /** Returns a new one with the same scheduler and thread factory. */
    Source sibling(String name);

    void close();
}
