package io.cpool.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.jdbc.CpoolDataSource;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class ModulePathTest {

    @Test
    void theCoreRunsAsAModuleWithoutTheAdaptersLibraries() throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--module-path="
                                + pathOf(ConnectionPool.class, Logger.class, Nullable.class, org.h2.Driver.class),
                        "--add-modules=io.cpool",
                        "--class-path=" + pathOf(Application.class),
                        Application.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(jvm.getInputStream().readAllBytes(), UTF_8)).contains("module io.cpool lent H2");
    }

    private static String pathOf(Class<?>... types) {
        return Stream.of(types)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(location -> Path.of(URI.create(location.toString())).toString())
                .collect(joining(File.pathSeparator));
    }

    static final class Application {
        public static void main(String[] args) throws SQLException {
            try (var source = new CpoolDataSource()) {
                source.setUrl("jdbc:h2:mem:modules");
                try (Connection connection = source.getConnection()) {
                    String database = connection.getMetaData().getDatabaseProductName();
                    System.out.println(ConnectionPool.class.getModule() + " lent " + database);
                }
            }
        }
    }
}
