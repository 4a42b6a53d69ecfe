package io.cpool.benchmarks.speed;

import io.cpool.benchmarks.pools.Contender;
import io.cpool.benchmarks.rows.Row;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** An installed JDK. */
record Jvm(Path home, String version, String vendor) {

    static Jvm at(String home) {
        var release = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of(home, "release"))) {
            release.load(reader);
        } catch (IOException e) {
            throw new IllegalArgumentException(home + " is not a JDK's home: it has no readable file named release", e);
        }
        return new Jvm(
                Path.of(home),
                release.getProperty("JAVA_VERSION", "").replace("\"", ""),
                release.getProperty("IMPLEMENTOR", "").replace("\"", ""));
    }

    String java() {
        return home.resolve("bin/java").toString();
    }

    int release() {
        return Runtime.Version.parse(version).feature();
    }

    /** Stormpot and virtual threads need JDK 21. */
    boolean canRun(Row row, Contender contender) {
        return release() >= 21 || !(row.setup().virtual() || contender == Contender.STORMPOT);
    }

    @Override
    public String toString() {
        return "JDK " + version + " (" + vendor + ")";
    }
}
