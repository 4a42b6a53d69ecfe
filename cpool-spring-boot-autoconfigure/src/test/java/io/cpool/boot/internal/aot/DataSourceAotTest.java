package io.cpool.boot.internal.aot;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.boot.testing.JdbcFixtures;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

/** Does what {@code spring-boot:process-aot} does, and starts the result in a JVM of its own. */
@Tag("slow")
class DataSourceAotTest {
    @TempDir
    Path folder;

    @Test
    void bothKindsOfDataSourceWorkAndOptionsAreReadAtRunTime() throws Exception {
        Path sources = folder.resolve("sources");
        String classes = folder.resolve("classes").toString();
        String classPath = classes + File.pathSeparator + System.getProperty("java.class.path");
        String application = AotApplication.class.getName();
        String resources = folder.resolve("resources").toString();
        run(
                classPath,
                SpringApplicationAotProcessor.class.getName(),
                application,
                sources.toString(),
                resources,
                classes,
                "g",
                "a");

        try (Stream<Path> files = Files.walk(sources)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-parameters", "-cp", classPath, "-d", classes),
                            files.filter(Files::isRegularFile).map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }

        assertThat(run(
                        classPath,
                        "-Dspring.aot.enabled=true",
                        application,
                        "--spring.datasource.hikari.maximum-pool-size=1"))
                .contains("Starting AOT-processed");
    }

    private String run(String classPath, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-D" + JdbcFixtures.TYPE,
                "-Dspring.datasource.url=jdbc:h2:mem:main",
                "-Dcpool.pools.orders.jdbc.url=jdbc:h2:mem:orders",
                "-Dcpool.pools.cache.redis.url=redis://127.0.0.1:1"));
        command.addAll(List.of(arguments));
        Path log = folder.resolve("log");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("CLASSPATH", classPath);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
            String output = Files.readString(log);
            assertThat(process.exitValue()).as("%s", output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
