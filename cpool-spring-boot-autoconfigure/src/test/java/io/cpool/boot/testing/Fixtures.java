package io.cpool.boot.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.internal.properties.CpoolFailureAnalyzer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** An adapter that can be made to fail or hang, and the context that the tests start from. */
public final class Fixtures {
    public static final ApplicationContextRunner RUNNER =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(CpoolAutoConfiguration.class));

    private Fixtures() {}

    public static final class Wire {}

    public static class WireAdapter implements ConnectionFactory<Wire> {
        public final AtomicInteger open = new AtomicInteger();
        public final AtomicInteger aborted = new AtomicInteger();
        public volatile boolean down;
        public volatile CountDownLatch gate = new CountDownLatch(0);

        @Override
        public Wire create() throws Exception {
            gate.await();
            if (down) {
                throw new IOException("Connection refused");
            }
            open.incrementAndGet();
            return new Wire();
        }

        @Override
        public boolean validate(Wire wire) throws Exception {
            gate.await();
            return !down;
        }

        @Override
        public void close(Wire wire) {
            open.decrementAndGet();
        }

        @Override
        public void abort(Wire wire) {
            aborted.incrementAndGet();
            close(wire);
        }
    }

    public static ApplicationContextRunner withAdapter(String name) {
        return RUNNER.withBean(name, WireAdapter.class);
    }

    public static ApplicationContextRunner withAdapter(String name, WireAdapter adapter) {
        return RUNNER.withBean(name, WireAdapter.class, () -> adapter);
    }

    public static ApplicationContextRunner withVariables(
            ApplicationContextRunner runner, Map<String, Object> variables) {
        return runner.withInitializer(context -> {
            var sources = context.getEnvironment().getPropertySources();
            sources.addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        });
    }

    public static ConnectionPool<?> pool(ApplicationContext context, String name) {
        return context.getBean(name + "Pool", ConnectionPool.class);
    }

    /** Reads the limit after each borrow, since one that waits for a trial of a smaller size can lift it. */
    public static List<PoolEntry<?>> borrowToLimit(ConnectionPool<?> pool) {
        List<PoolEntry<?>> held = new ArrayList<>();
        while (held.size() < pool.stats().limit()) {
            held.add(pool.borrow());
        }
        return held;
    }

    /** Returns the report that a failed start-up prints. */
    public static String report(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        FailureAnalysis analysis = new CpoolFailureAnalyzer().analyze(context.getStartupFailure());
        assertThat(analysis).as("analysis of %s", context.getStartupFailure()).isNotNull();
        return analysis.getDescription() + "\n" + analysis.getAction();
    }
}
