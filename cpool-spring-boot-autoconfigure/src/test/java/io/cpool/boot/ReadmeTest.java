package io.cpool.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.boot.testing.Fixtures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.stereotype.Service;

/** Runs the README's Java on the README's YAML. */
class ReadmeTest {

    @Service
    record Notes(ConnectionPool<Connection> pool) {
        String database() throws SQLException {
            return pool.call(connection -> connection.getMetaData().getDatabaseProductName());
        }
    }

    @Test
    void theFirstExampleWorks() throws IOException {
        String readme = Files.readString(Path.of("../README.md"));
        int start = readme.indexOf("```yaml") + "```yaml".length();
        byte[] yaml = readme.substring(start, readme.indexOf("```", start)).getBytes(StandardCharsets.UTF_8);
        var properties = new YamlPropertySourceLoader()
                .load("README", new ByteArrayResource(yaml))
                .get(0);

        Fixtures.RUNNER
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(properties))
                .withBean(Notes.class)
                .run(context -> {
                    Notes notes = context.getBean(Notes.class);
                    assertThat(notes.database()).isEqualTo("H2");
                    assertThat(notes.pool().policy().maximumPoolSize()).isEqualTo(20);
                });
    }
}
