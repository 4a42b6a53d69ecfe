package io.cpool.samples.tenants;

import org.jspecify.annotations.Nullable;

/** The tenant that this thread works for. Other threads do not inherit it. */
final class CurrentTenant {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private CurrentTenant() {}

    static @Nullable String get() {
        return TENANT.get();
    }

    static void set(String tenant) {
        TENANT.set(tenant);
    }

    static void clear() {
        TENANT.remove();
    }
}
