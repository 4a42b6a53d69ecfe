package io.cpool.boot.internal.properties;

import java.util.List;
import java.util.Locale;

/** Compares the names of pools and options, in which case, dashes and underscores do not matter. */
public final class Names {
    /** The name of Boot's DataSource bean, and of its pool. */
    public static final String MAIN_DATA_SOURCE = "dataSource";

    private Names() {}

    /** Reduces a name to what all its spellings share. */
    public static String uniform(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    static String uniform(List<String> path) {
        return uniform(String.join("", path));
    }

    public static boolean same(String one, String other) {
        return uniform(one).equals(uniform(other));
    }
}
