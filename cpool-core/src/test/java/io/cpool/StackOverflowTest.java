package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.fixture.PlainAdapter;
import io.cpool.internal.concurrent.Clock;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** A thread that runs out of stack inside the pool harms only itself. */
@Tag("slow")
class StackOverflowTest extends PoolFixture {

    /** Runs the action at every depth, from where nothing fits up to where it no longer overflows. */
    private static void atEachDepth(Runnable action) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Thread thread = new Thread(null, () -> done.complete(descend(action)), "deep", 256 * 1024);
        thread.setDaemon(true);
        thread.start();
        assertThat(join(done)).isTrue();
    }

    @SuppressWarnings("InfiniteRecursion")
    private static boolean descend(Runnable action) {
        try {
            if (descend(action)) {
                return true;
            }
        } catch (StackOverflowError bottom) {
            // Now upwards, a frame at a time.
        }
        try {
            action.run();
            return true;
        } catch (StackOverflowError e) {
            return false;
        }
    }

    /** Repeated, since the frames shrink as the code is compiled. */
    @RepeatedTest(20)
    void whileItWaitsItFreezesNobodyAndTakesNoConnection() {
        buildOnRealTime(size(1));
        var held = hold(pool.borrow());
        Runnable wait = () -> {
            try {
                pool.borrow(ms(1));
            } catch (PoolException timedOut) {
                // As expected.
            }
        };
        wait.run(); // A class that overflows as it is initialised is lost to the whole JVM.
        atEachDepth(wait);

        failureOf(spawn("borrower", () -> pool.borrow(ms(10))), EXHAUSTED);
        release(held);
        hold(join(spawn("borrower", pool::borrow)));
        pool.close();
    }

    @RepeatedTest(5)
    void whileItReleasesItStrandsNoWaiter() {
        buildOnRealTime(size(1).maxUses(1));
        pool.borrow().close();
        var held = pool.borrow();
        var waiter = pool.borrowAsync();
        atEachDepth(held::close);
        pool.start(); // Any event will do.

        hold(join(waiter));
        pool.close();
    }

    /** In a class loader of its own, since the danger is in the classes that the very first borrow loads. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inThePoolsFirstBorrowItLosesNoConnection(boolean trying) throws Exception {
        URL[] path = Stream.of(ConnectionPool.class, FirstBorrow.class, LoggerFactory.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Object scene = loader.loadClass(FirstBorrow.class.getName())
                    .getConstructor(boolean.class)
                    .newInstance(trying);
            atEachDepth((Runnable) scene);
            assertThat(((IntSupplier) scene).getAsInt())
                    .as("connections borrowed")
                    .isOne();
        }
    }

    /** Counts one connection as borrowed if the borrow that succeeds is the only one that took any. */
    public static final class FirstBorrow extends PlainAdapter implements Runnable, IntSupplier {
        private final boolean trying;
        private final ConnectionPool<String> pool;

        public FirstBorrow(boolean trying) {
            this.trying = trying;
            pool = new ConnectionPool<>(
                    this,
                    PoolPolicy.builder()
                            .minimumIdle(10)
                            .heartbeat(Heartbeat.NONE)
                            .build());
            pool.init();
        }

        @Override
        public void run() {
            Object unused = trying ? pool.tryBorrow() : pool.borrow();
        }

        @Override
        public int getAsInt() {
            try (pool) {
                pool.start(); // Any event clears away what was left marked.
                return pool.stats().active();
            }
        }
    }

    @Test
    void aWaiterThatRunsOutOfMemoryCostsNoCapacity() {
        var failing = new Clock() {
            @Override
            public void parkUntil(long deadline) {
                throw new OutOfMemoryError("staged");
            }
        };
        use(builder().time(failing, time).policy(size(1).build()).build());
        var held = hold(join(pool.borrowAsync()));
        assertThatThrownBy(pool::borrow).hasMessage("staged");

        release(held);

        hold(join(pool.borrowAsync()));
        pool.close();
    }
}
