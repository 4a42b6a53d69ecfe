package io.cpool.jdbc;

import static io.cpool.jdbc.Database.raw;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.jdbc.internal.dialect.base.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Connections by the oldest or the newest supported driver. */
final class Versions {
    /** The oldest supported drivers, which the build copies there. */
    private static final ClassLoader OLDEST =
            loaderOf(Path.of(System.getProperty("cpool.test.drivers", "target/oldest-drivers")));

    private static ClassLoader loaderOf(Path folder) {
        try (Stream<Path> jars = Files.list(folder)) {
            List<URL> urls = new ArrayList<>();
            for (Path jar : jars.toList()) {
                urls.add(jar.toUri().toURL());
            }
            return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a pool on the oldest or the newest driver, for an administrator or for a user with few privileges. */
    static CpoolDataSource pool(Database db, String options, String driver, String user) throws SQLException {
        CpoolDataSource source = db.dataSource();
        source.setUrl(source.getUrl() + options);
        if (user.equals("plain")) {
            source.setUsername(db.newUser());
        }
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(driver.equals("oldest") ? OLDEST : usual);
        try {
            source.setDriverClassName(
                    DriverManager.getDriver(source.getUrl()).getClass().getName());
        } finally {
            thread.setContextClassLoader(usual);
        }
        try (Connection connection = source.getConnection()) {
            assertThat(raw(connection).getClass().getClassLoader() == OLDEST).isEqualTo(driver.equals("oldest"));
        }
        return source;
    }

    /** Returns what opens unpooled connections with the pool's login and its own version of the driver. */
    static Sql.Query<Connection> beside(CpoolDataSource source, String url) throws Exception {
        Class<?> type = DriverManager.getDriver(url).getClass();
        try (Connection pooled = source.getConnection()) {
            type = raw(pooled).getClass().getClassLoader().loadClass(type.getName());
        }
        Properties login = new Properties();
        if (source.getUsername() != null) {
            login.putAll(Map.of("user", source.getUsername(), "password", source.getPassword()));
        }
        Driver driver = (Driver) type.getConstructor().newInstance();
        return () -> driver.connect(url, login);
    }

    private Versions() {}
}
