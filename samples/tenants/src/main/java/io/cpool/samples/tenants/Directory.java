package io.cpool.samples.tenants;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** Each tenant's JDBC URL. A tenant's name only chooses among them, so no text from a request reaches a URL. */
@ConfigurationProperties("directory")
record Directory(Map<String, String> urls) {

    boolean knows(String tenant) {
        return urls.containsKey(tenant);
    }

    String urlOf(String tenant) {
        String url = urls.get(tenant);
        if (url == null) {
            throw new IllegalArgumentException("No such tenant");
        }
        return url;
    }

    /** Leaves out the URLs, which may hold passwords. */
    @Override
    public String toString() {
        return "Directory" + urls.keySet();
    }
}
