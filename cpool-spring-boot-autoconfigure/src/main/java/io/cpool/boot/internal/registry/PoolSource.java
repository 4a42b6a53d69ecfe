package io.cpool.boot.internal.registry;

import java.util.List;
import java.util.Set;

/** A bean that contributes pools which are not beans. Their names become valid under {@code cpool.pools}. */
public interface PoolSource {

    /** Called once, after the singletons exist. */
    List<Registration> pools();

    /** Returns names that are valid under {@code cpool.pools} even if no pool has them. */
    default Set<String> otherNames() {
        return Set.of();
    }
}
