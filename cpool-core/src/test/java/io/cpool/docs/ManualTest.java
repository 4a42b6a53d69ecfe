package io.cpool.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual true to the code. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)]+)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

    @Test
    void everyJavaExampleIsPartOfACompiledSource() throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path source : files(".java")) {
            sources.add(withoutLayout(Files.readString(source)));
        }
        List<String> examples = new ArrayList<>();
        for (Path page : files(".md")) {
            examples.addAll(matches(JAVA_BLOCK, page));
        }
        assertThat(examples).isNotEmpty();
        assertThat(examples)
                .as("examples that no source file holds")
                .filteredOn(example -> sources.stream().noneMatch(source -> source.contains(withoutLayout(example))))
                .isEmpty();
    }

    @Test
    void everyLocalLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        int links = 0;
        for (Path page : files(".md")) {
            for (String link : matches(LOCAL_LINK, page)) {
                links++;
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (Files.notExists(target)
                        || (parts.length > 1 && !anchors(target).contains(parts[1]))) {
                    broken.add(page + ": " + link);
                }
            }
        }
        assertThat(links).isPositive();
        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) throws IOException {
        return matches(HEADING, page).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<String> matches(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String withoutLayout(String code) {
        return code.lines()
                .filter(line -> !line.startsWith("import "))
                .collect(joining())
                .replaceAll("\\s", "");
    }

    private static List<Path> files(String suffix) throws IOException {
        List<Path> found = new ArrayList<>();
        collect(ROOT, suffix, found);
        return found;
    }

    private static void collect(Path folder, String suffix, List<Path> found) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            for (Path child : children.toList()) {
                String name = child.getFileName().toString();
                if (name.endsWith(suffix)) {
                    found.add(child);
                } else if (Files.isDirectory(child) && !name.startsWith(".") && !name.equals("target")) {
                    collect(child, suffix, found);
                }
            }
        }
    }
}
