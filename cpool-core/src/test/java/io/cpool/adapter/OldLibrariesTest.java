package io.cpool.adapter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.cpool.adapter.commons.CommonsPoolConnectionFactory;
import io.cpool.adapter.jedis.JedisConnectionFactory;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;

/** A library that is too old is refused by name when the adapter is made. */
class OldLibrariesTest {

    @ParameterizedTest
    @ValueSource(classes = {FromUrl.class, FromConfig.class})
    void jedisBefore7(Class<?> application) throws Exception {
        assertThatIllegalStateException()
                .isThrownBy(new OldLibraries().load(application)::run)
                .withMessageContaining("Jedis 7.0 or newer");
    }

    @Test
    void commonsPoolWithoutDestroyModes() throws Exception {
        assertThatIllegalStateException()
                .isThrownBy(new OldLibraries().load(FromFactory.class)::run)
                .withMessageContaining("commons-pool2 2.9 or newer");
    }

    public static final class FromUrl implements Runnable {
        @Override
        public void run() {
            var unused = new JedisConnectionFactory("redis://127.0.0.1");
        }
    }

    public static final class FromConfig implements Runnable {
        @Override
        public void run() {
            var unused = new JedisConnectionFactory(
                    new HostAndPort("127.0.0.1", 6379),
                    DefaultJedisClientConfig.builder().build());
        }
    }

    public static final class FromFactory implements Runnable {
        @Override
        public void run() {
            var unused = new CommonsPoolConnectionFactory<>(new BasePooledObjectFactory<String>() {
                @Override
                public String create() {
                    return "thing";
                }

                @Override
                public PooledObject<String> wrap(String thing) {
                    return new DefaultPooledObject<>(thing);
                }
            });
        }
    }

    /** Loads the adapters anew, with libraries that lack what their old versions lack. */
    private static final class OldLibraries extends ClassLoader {
        OldLibraries() {
            super(getPlatformClassLoader());
        }

        Runnable load(Class<?> application) throws ReflectiveOperationException {
            return (Runnable) loadClass(application.getName()).getConstructor().newInstance();
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream file =
                    OldLibrariesTest.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                if (file == null || name.equals("org.apache.commons.pool2.DestroyMode")) {
                    throw new ClassNotFoundException(name);
                }
                String code = new String(file.readAllBytes(), ISO_8859_1);
                if (name.equals("redis.clients.jedis.Connection")) {
                    code = code.replace("forceDisconnect", "notThereUntil70"); // of the same length
                }
                return defineClass(name, code.getBytes(ISO_8859_1), 0, code.length());
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
