package io.cpool.boot.internal.properties;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/** Lists the properties under a prefix. Boot's binder asks for the keys that it knows, and cannot name the others. */
public final class PropertyWalker {

    private PropertyWalker() {}

    /** Gives the reader each property and its source, beginning with the source that takes precedence. */
    public static void walk(
            Environment environment, String prefix, BiConsumer<Property, ConfigurationPropertySource> reader) {
        var root = ConfigurationPropertyName.of(prefix);
        var placeholders = new PropertySourcesPlaceholdersResolver(environment);
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource keys) {
                for (ConfigurationPropertyName key : keys.filter(root::isAncestorOf)) {
                    ConfigurationProperty found = source.getConfigurationProperty(key);
                    if (found == null) {
                        continue;
                    }
                    List<String> path = IntStream.range(root.getNumberOfElements(), key.getNumberOfElements())
                            .mapToObj(i -> key.getElement(i, Form.ORIGINAL))
                            .toList();
                    // As text, or YAML's 2.5 would be cut down to the size 2.
                    String value = String.valueOf(placeholders.resolvePlaceholders(found.getValue()));
                    List<String> parent = path.subList(0, path.size() - 1);
                    if (key.isNumericIndex(key.getNumberOfElements() - 1) && Options.endsWithList(parent)) {
                        path = parent;
                        value = wholeList(source, key.getParent(), placeholders);
                    }
                    reader.accept(new Property(prefix, path, value, found.getOrigin()), source);
                }
            }
        }
    }

    /** Each item stands for the whole list of its source, so that the lists of two sources never mix. */
    private static String wholeList(
            ConfigurationPropertySource source, ConfigurationPropertyName list, PlaceholdersResolver placeholders) {
        return String.join(
                ",",
                new Binder(List.of(source), placeholders)
                        .bind(list, Bindable.listOf(String.class))
                        .get());
    }
}
