package io.cpool.internal.concurrent;

import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.fixture.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MutexTest {
    private final Mutex mutex = new Mutex();
    private long count;

    @Test
    void itExcludesAndLeavesNobodyBlocked() {
        Stream.generate(() -> spawn(() -> {
                    for (int i = 0; i < 20_000; i++) {
                        mutex.lock();
                        mutex.lock();
                        long seen = count;
                        mutex.unlock();
                        if (i % 500 == 0) {
                            LockSupport.parkNanos(1); // Lets the others block.
                        }
                        count = seen + 1;
                        mutex.unlock();
                    }
                }))
                .limit(32)
                .toList()
                .forEach(Threads::join);

        assertThat(count).isEqualTo(32 * 20_000);
    }

    @Test
    void anInterruptedThreadSleepsAndKeepsItsFlag() {
        var thread = new CompletableFuture<Thread>();
        mutex.lock();
        var flag = spawn("blocked", () -> {
            Thread.currentThread().interrupt();
            thread.complete(Thread.currentThread());
            mutex.lock();
            mutex.unlock();
            return Thread.interrupted();
        });
        until("it sleeps", () -> !join(thread).isInterrupted() && join(thread).getState() == Thread.State.WAITING);

        mutex.unlock();

        assertThat(join(flag)).isTrue();
    }
}
