package io.cpool.boot.internal.properties;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;

/**
 * One property as the user gave it. It prints its key and origin, never its value.
 *
 * @param prefix the prefix that it was found under
 * @param path the rest of its key, in the user's spelling
 * @param value its text, with placeholders resolved
 * @param origin the file and line, or the variable
 */
public record Property(
        String prefix,
        List<String> path,
        String value,
        @Nullable Origin origin) {

    public String key() {
        return prefix + "." + String.join(".", path);
    }

    public Property withValue(String other) {
        return new Property(prefix, path, other, origin);
    }

    @Override
    public String toString() {
        return origin == null ? key() : key() + " (from " + origin + ")";
    }
}
