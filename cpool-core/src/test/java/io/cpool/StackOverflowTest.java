package io.cpool;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.RepeatedTest;

/** A thread that runs out of stack inside the pool harms only itself. */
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
}
