package io.cpool.jdbc.internal.connect;

import io.cpool.internal.text.Secrets;
import io.cpool.jdbc.MissingDriverException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the driver for a URL, whichever thread asks. */
public final class Drivers {
    private static final Pattern SCHEME = Pattern.compile("^jdbc[\\w-]*:[\\w+-]+:");

    private Drivers() {}

    /** Looks in the loader of the thread that configured the pool, in this thread's, and in the pool's own. */
    public static Driver find(String url, @Nullable String className, @Nullable ClassLoader configuring) {
        List<ClassLoader> loaders = Stream.of(
                        configuring, Thread.currentThread().getContextClassLoader(), Drivers.class.getClassLoader())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        String masked = Secrets.maskUrl(url); // PostgreSQL's driver logs a URL that it cannot parse.
        Driver driver = className == null ? accepting(masked, loaders) : named(className, loaders);
        if (driver != null && accepts(driver, masked)) {
            return driver;
        }
        Matcher scheme = SCHEME.matcher(url);
        if (!scheme.find()) {
            throw new IllegalArgumentException(
                    "The URL must start with jdbc: and the driver's name, as in jdbc:postgresql:");
        }
        throw new MissingDriverException(
                className != null
                        ? className + " does not accept this " + scheme.group() + " URL"
                        : "No JDBC driver on the class path accepts this " + scheme.group()
                                + " URL. Add the driver as a dependency, or correct the URL",
                null);
    }

    private static @Nullable Driver accepting(String url, List<ClassLoader> loaders) {
        try {
            return DriverManager.getDriver(url);
        } catch (SQLException none) {
            // DriverManager looks for drivers once, with the loader of the first thread that uses it.
            for (ClassLoader loader : loaders) {
                try {
                    for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                        if (accepts(driver, url)) {
                            return driver;
                        }
                    }
                } catch (ServiceConfigurationError brokenDriver) {
                    // DriverManager passes over it too.
                }
            }
            return null;
        }
    }

    private static Driver named(String className, List<ClassLoader> loaders) {
        Throwable failure = null;
        for (ClassLoader loader : loaders) {
            try {
                return Class.forName(className, true, loader)
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
                failure = failure == null || failure instanceof ClassNotFoundException ? e : failure;
            }
        }
        throw new MissingDriverException(
                "Cannot load " + className + " as a JDBC driver. Add it as a dependency, or correct the name", failure);
    }

    private static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }
}
