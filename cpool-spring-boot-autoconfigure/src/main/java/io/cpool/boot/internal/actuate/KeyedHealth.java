package io.cpool.boot.internal.actuate;

import io.cpool.KeyedConnectionPool;
import java.util.LinkedHashMap;
import java.util.Map;

/** What health shows of a keyed pool. It asks no server, and a key's outage is never the application's. */
final class KeyedHealth {
    // Health is polled, and a shared server's outage fails every key at once.
    static final int MOST_KEYS = 20;
    static final int LONGEST_TEXT = 300;

    private KeyedHealth() {}

    static Map<String, Object> details(KeyedConnectionPool<?, ?> pool) {
        Map<String, String> failures = pool.failures();
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("keys", pool.keyCount());
        details.put("failingKeys", failures.size());
        if (!failures.isEmpty()) {
            Map<String, String> first = new LinkedHashMap<>();
            failures.entrySet().stream()
                    .limit(MOST_KEYS)
                    .forEach(failure -> first.put(cut(failure.getKey()), cut(failure.getValue())));
            details.put("failures", first);
        }
        return details;
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT - 3) + "...";
    }
}
