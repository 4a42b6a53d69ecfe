package io.cpool.adapter.jedis.internal;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of a Redis URL. {@link java.net.URI} would refuse a host such as my_redis, and quote the password. */
public record RedisUrl(
        boolean tls, @Nullable String user, @Nullable String password, String host, int port, int database) {
    private static final Pattern FORM = Pattern.compile("(?i)redis(?<tls>s)?://"
            + "(?:(?:(?<user>[^:]*):)?(?<password>.*)@)?"
            + "(?:\\[(?<ipv6>[\\p{XDigit}:.]+)]|(?<host>[\\w.-]+))"
            + "(?::(?<port>\\d{1,5}))?(?:/(?<database>\\d{1,9})?)?");

    /** No message quotes the URL: in a malformed one, any part may be the password. */
    public static RedisUrl parse(String url) {
        Matcher parts = FORM.matcher(url.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("A Redis URL has the form redis://user:password@host:6379/0, or"
                    + " rediss:// for TLS. Only the host is required, and no options may follow");
        }
        int port = parts.group("port") == null ? 6379 : Integer.parseInt(parts.group("port"));
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("The port of a Redis URL must be from 1 to 65535");
        }
        return new RedisUrl(
                parts.group("tls") != null,
                decode(parts.group("user")),
                decode(parts.group("password")),
                parts.group("host") != null ? parts.group("host") : parts.group("ipv6"),
                port,
                parts.group("database") == null ? 0 : Integer.parseInt(parts.group("database")));
    }

    private static @Nullable String decode(@Nullable String part) {
        if (part == null || part.isEmpty()) {
            return null;
        }
        if (part.matches(".*%(?!\\p{XDigit}{2}).*")) {
            throw new IllegalArgumentException("In the login of a Redis URL, write % as %25");
        }
        return URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
