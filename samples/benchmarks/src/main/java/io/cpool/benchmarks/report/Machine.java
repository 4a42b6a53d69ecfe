package io.cpool.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The machine that a figure was measured on. */
public final class Machine {
    private Machine() {}

    /** Returns its cores, processor and operating system. */
    public static String describe() throws IOException {
        return "%d cores (%s), %s"
                .formatted(Runtime.getRuntime().availableProcessors(), processor(), System.getProperty("os.name"));
    }

    /** Only Linux tells the model. */
    private static String processor() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        try (Stream<String> lines = Files.exists(info) ? Files.lines(info) : Stream.empty()) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(System.getProperty("os.arch"));
        }
    }

    /** Returns the sentence that stands under a published table. */
    public static String measuredOn() throws IOException {
        return "Measured on %s, JDK %d.".formatted(describe(), Runtime.version().feature());
    }
}
