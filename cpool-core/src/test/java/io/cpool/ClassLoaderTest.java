package io.cpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cpool.fixture.PlainAdapter;
import io.cpool.jdbc.CpoolDataSource;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** An application that is undeployed takes its copy of the pool with it. */
class ClassLoaderTest {
    private static final String URL = "jdbc:h2:mem:undeployed";

    /** It runs in a loader of its own. */
    public static final class Application extends PlainAdapter implements Callable<String> {

        @Override
        public String call() throws Exception {
            try (var pool = new ConnectionPool<>(this);
                    var keyed = KeyedConnectionPool.builder((String key) -> this)
                            .maximumTotal(1)
                            .build();
                    var source = new CpoolDataSource();
                    var entry = pool.borrow()) {
                keyed.run("a", connection -> {});
                keyed.run("b", connection -> {});
                source.setUrl(URL);
                try (Connection connection = source.getConnection()) {
                    connection.createStatement().execute("SET @a = 1");
                }
                List<Object> values = List.of(pool.stats(), pool.snapshot(), pool.policy(), keyed.stats());
                return entry + " " + values + values.hashCode() + pool.stats().equals(keyed.stats());
            }
        }
    }

    private static WeakReference<ClassLoader> deployAndUndeploy() throws Exception {
        URL[] folders = {
            ConnectionPool.class.getProtectionDomain().getCodeSource().getLocation(),
            Application.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (var loader = new URLClassLoader(folders, ClassLoaderTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                synchronized (getClassLoadingLock(name)) {
                    Class<?> loaded = findLoadedClass(name);
                    return loaded != null
                            ? loaded
                            : name.startsWith("io.cpool.") ? findClass(name) : super.loadClass(name, resolve);
                }
            }
        }) {
            Object application = loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThat((String) ((Callable<?>) application).call()).contains("PoolStats[total=1, idle=0, ");
            return new WeakReference<>(loader);
        }
    }

    @Test
    void theLoaderOfAPoolThatWasUsedAndClosedIsCollected() throws Exception {
        // The driver and the logger are the container's. Each keeps a stack trace from its first use.
        LoggerFactory.getLogger(getClass());
        try (Connection first = DriverManager.getConnection(URL)) {
            first.createStatement().execute("SET @a = 1");
            WeakReference<ClassLoader> loader = deployAndUndeploy();

            await().until(() -> {
                System.gc();
                return loader.get() == null;
            });
        }
    }
}
