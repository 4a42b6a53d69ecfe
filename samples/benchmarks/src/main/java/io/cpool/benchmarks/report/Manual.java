package io.cpool.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Writes into the manual, whose pages mark each generated block with two comments. */
public final class Manual {
    private Manual() {}

    /** Returns the module's build folder. */
    public static Path target() {
        return Path.of(System.getProperty("cpool.benchmarks.target", "target"));
    }

    /** Returns a file in the manual's folder. */
    public static Path file(String name) {
        return target().resolve("../../../docs").resolve(name).normalize();
    }

    /** Throws unless a page has this block, so that a long run need not fail at its end. */
    public static void requireBlock(String name, String block) throws IOException {
        Path page = file(name);
        replace(page, Files.readString(page), block, "");
    }

    /** Replaces the named blocks of a page: all of them or, if one is missing, none. */
    public static void publish(String name, Map<String, String> blocks) throws IOException {
        Path page = file(name);
        String text = Files.readString(page);
        for (Map.Entry<String, String> block : blocks.entrySet()) {
            text = replace(page, text, block.getKey(), block.getValue());
        }
        Files.writeString(page, text);
        System.err.println("Published in " + page);
    }

    private static String replace(Path page, String text, String block, String content) throws IOException {
        String opening = "<!-- " + block + ": begin -->";
        String closing = "<!-- " + block + ": end -->";
        int begin = text.indexOf(opening);
        int end = text.indexOf(closing);
        if (begin < 0 || end < begin) {
            throw new IOException(page + " lacks the lines " + opening + " and " + closing);
        }
        return text.substring(0, begin) + opening + "\n" + content + text.substring(end);
    }
}
