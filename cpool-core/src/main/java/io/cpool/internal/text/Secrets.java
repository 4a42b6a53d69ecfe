package io.cpool.internal.text;

import io.cpool.internal.text.SecretScanner.Span;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps passwords out of texts and exceptions: those that look like one, and those that it was told of. */
public final class Secrets {
    /** Knows no password, and goes by form alone. */
    public static final Secrets BY_FORM = new Secrets("", new Properties());

    private static final String MASK = "***";

    /** A longer chain of exceptions is cut here. */
    private static final int MOST_LINKS = 100;

    private final String url;
    private final List<String> values = new ArrayList<>();

    /** Learns the secrets of a URL and of a driver's properties, since a driver may quote one on its own. */
    public Secrets(String url, Properties properties) {
        this.url = url;
        for (Span span : SecretScanner.scan(url, true)) {
            String value = url.substring(span.start(), span.end());
            if (url.startsWith("@", span.end())) {
                value = value.replaceFirst("(?s)^[^:/]*[:/]", ""); // The user's name is no secret.
            }
            values.add(value);
            values.add(value.replaceAll("^\\{|[,)}].*", "")); // As in MySQL's (host=a,password=b).
            values.add(value.replaceAll("(?s)^\\{(.*)}$", "$1").replace("}}", "}")); // As in SQL Server's {a}}b}.
            values.add(URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8));
        }
        for (String name : properties.stringPropertyNames()) {
            if (SecretScanner.SECRET_OPTION.matcher(name).find()) {
                values.add(properties.getProperty(name));
            }
        }
        values.removeIf(String::isBlank);
        values.sort(Comparator.comparing(String::length).reversed());
    }

    public static String maskUrl(String url) {
        return maskByForm(url, true);
    }

    public String mask(String text) {
        String masked = url.isEmpty() ? text : text.replace(url, maskUrl(url));
        for (String value : values) {
            // A short password is masked only as a whole word, or "sa" would garble "message" and give itself away.
            masked = value.length() < 8
                    ? masked.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})", MASK)
                    : masked.replace(value, MASK);
        }
        return maskByForm(masked, false);
    }

    private static String maskByForm(String text, boolean isUrl) {
        StringBuilder masked = new StringBuilder();
        int from = 0;
        for (Span span : SecretScanner.scan(text, isUrl)) {
            if (span.start() > from) { // Spans may overlap.
                masked.append(text, from, span.start()).append(MASK);
            }
            from = Math.max(from, span.end());
        }
        return masked.append(text, from, text.length()).toString();
    }

    /** Returns the failure itself if nothing in or behind it shows a secret, and otherwise a masked copy. */
    public Throwable mask(Throwable failure) {
        Throwable masked = mask(failure, new IdentityHashMap<>());
        return masked != null ? masked : failure;
    }

    /** The same, as an exception that JDBC can throw. */
    public SQLException maskSql(Throwable failure) {
        Throwable masked = mask(failure);
        return masked instanceof SQLException error ? error : new SQLException(masked);
    }

    /** Returns null for a link that closes a circle or lies too deep, which makes those before it copies. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Throwable mask(@Nullable Throwable link, Map<Throwable, @Nullable Throwable> seen) {
        if (link == null || seen.containsKey(link) || seen.size() >= MOST_LINKS) {
            return seen.get(link);
        }
        seen.put(link, null);
        Throwable cause = mask(link.getCause(), seen);
        SQLException firstNext = link instanceof SQLException error ? error.getNextException() : null;
        Throwable next = mask(firstNext, seen);
        String shown = link + "\n" + link.getMessage();
        boolean same =
                cause == link.getCause() && next == firstNext && mask(shown).equals(shown);
        List<Throwable> suppressed = new ArrayList<>();
        for (Throwable each : link.getSuppressed()) {
            Throwable masked = mask(each, seen);
            same &= masked == each;
            if (masked != null) {
                suppressed.add(masked);
            }
        }
        Throwable result = same ? link : copy(link, cause, next, suppressed);
        seen.put(link, result);
        return result;
    }

    private Throwable copy(
            Throwable link, @Nullable Throwable cause, @Nullable Throwable next, List<Throwable> suppressed) {
        String message = link.getClass().getName() + ": " + mask(String.valueOf(link.getMessage()));
        Throwable copy = new Exception(message, cause);
        if (link instanceof SQLException error) {
            SQLException sql = new SQLException(message, error.getSQLState(), error.getErrorCode(), cause);
            if (next instanceof SQLException following) {
                sql.setNextException(following);
            }
            copy = sql;
        }
        copy.setStackTrace(link.getStackTrace());
        suppressed.forEach(copy::addSuppressed);
        return copy;
    }
}
