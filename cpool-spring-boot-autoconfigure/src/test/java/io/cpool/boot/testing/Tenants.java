package io.cpool.boot.testing;

import io.cpool.ConnectionFactory;
import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.boot.testing.Fixtures.Wire;
import io.cpool.boot.testing.Fixtures.WireAdapter;
import java.io.IOException;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;

/** A keyed adapter. A key that starts with "down" cannot connect, and says so at length. */
public class Tenants implements KeyedConnectionFactory<String, Wire> {
    public static final ApplicationContextRunner WITH_TENANTS = Fixtures.RUNNER.withBean("tenants", Tenants.class);

    public final WireAdapter server = new WireAdapter();

    @Override
    public ConnectionFactory<Wire> forKey(String key) {
        return !key.startsWith("down")
                ? server
                : new WireAdapter() {
                    @Override
                    public Wire create() throws IOException {
                        throw new IOException("Connection refused" + " again".repeat(100));
                    }
                };
    }

    public static KeyedConnectionPool<String, Wire> poolIn(ApplicationContext context) {
        return context.<KeyedConnectionPool<String, Wire>>getBeanProvider(
                        ResolvableType.forClassWithGenerics(KeyedConnectionPool.class, String.class, Wire.class))
                .getObject();
    }
}
