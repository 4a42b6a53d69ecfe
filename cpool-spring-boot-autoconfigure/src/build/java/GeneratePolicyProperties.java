import io.cpool.PoolPolicy;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes {@code PolicyProperties}, the JavaBean form of {@link PoolPolicy}. Boot's binder needs setters, and its
 * processor takes the IDE metadata from each field's comment and initial value, which only source code can give it.
 */
@SuppressWarnings("DefaultPackage") // run as a single source file
public final class GeneratePolicyProperties {
    private static final String CLASS = """
            // Generated from PoolPolicy by src/build/java/GeneratePolicyProperties.java.
            package io.cpool.boot.internal.properties;

            import io.cpool.PoolPolicy;
            import java.time.Duration;

            /** The options of a {@link PoolPolicy}, as properties. */
            public class PolicyProperties {
            %s
                /** Returns the policy that these values make. */
                public PoolPolicy toPolicy() {
                    return PoolPolicy.builder()%s.build();
                }
            }
            """;

    private static final String PROPERTY = """

                /** %5$s */
                private %1$s %2$s = %4$s;

                public %1$s get%3$s() {
                    return %2$s;
                }

                public void set%3$s(%1$s %2$s) {
                    this.%2$s = %2$s;
                }
            """;

    private GeneratePolicyProperties() {}

    /** Takes the path of {@code PoolPolicy.java} and the source folder to write to. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        String source = Files.readString(Path.of(args[0]));
        List<Method> options = Arrays.stream(PoolPolicy.Builder.class.getMethods())
                .filter(method -> method.getReturnType() == PoolPolicy.Builder.class)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
        var properties = new StringBuilder();
        var calls = new StringBuilder();
        for (Method option : options) {
            String name = option.getName();
            Method getter = PoolPolicy.class.getMethod(name);
            properties.append(PROPERTY.formatted(
                    getter.getReturnType().getCanonicalName(),
                    name,
                    Character.toUpperCase(name.charAt(0)) + name.substring(1),
                    literal(getter.invoke(PoolPolicy.defaults())),
                    description(source, name)));
            calls.append("\n                .%1$s(%1$s)".formatted(name));
        }
        Path file = Path.of(args[1], "io/cpool/boot/internal/properties/PolicyProperties.java");
        String text = CLASS.formatted(properties, calls);
        // A file that is written again would make Maven compile the whole module again.
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }

    /** In the forms that Boot's processor can read. */
    private static String literal(Object value) {
        if (value instanceof Duration time) {
            long millis = time.toMillis();
            if (millis % 1000 != 0) {
                return "Duration.ofMillis(" + millis + ")";
            }
            return millis > 0 && millis % 60_000 == 0
                    ? "Duration.ofMinutes(" + time.toMinutes() + ")"
                    : "Duration.ofSeconds(" + time.toSeconds() + ")";
        }
        return value instanceof Enum<?> constant
                ? constant.getDeclaringClass().getCanonicalName() + "." + constant.name()
                : value.toString();
    }

    /** The first paragraph of the getter's Javadoc, with each link as a property would spell it. */
    private static String description(String source, String option) {
        Matcher javadoc = Pattern.compile("(?s)/\\*\\*((?:(?!\\*/).)*)\\*/\\s*public \\w+ " + option + "\\(\\)")
                .matcher(source);
        if (!javadoc.find()) {
            throw new IllegalStateException("PoolPolicy." + option + "() needs Javadoc, to describe its property");
        }
        String text = javadoc.group(1)
                .split("<p>", 2)[0]
                .replaceAll("\\s+(\\*\\s+)*", " ")
                .strip();
        return Pattern.compile("\\{@\\w+ \\w*#?(\\b\\w+)}")
                .matcher(text)
                .replaceAll(link ->
                        link.group(1).replaceAll("(?<=[a-z])(?=[A-Z])|_", "-").toLowerCase(Locale.ROOT));
    }
}
