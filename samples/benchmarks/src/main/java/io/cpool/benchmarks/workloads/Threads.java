package io.cpool.benchmarks.workloads;

import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Threads for the borrowers. */
public final class Threads {
    private Threads() {}

    public interface Body {
        void run() throws Exception;
    }

    /** Reflection keeps the module runnable on JDK 17. The factory itself is the JDK's own. */
    static ThreadFactory factory(boolean virtual) throws ReflectiveOperationException {
        return virtual
                ? (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                        .getMethod("factory")
                        .invoke(Thread.class.getMethod("ofVirtual").invoke(null))
                : Thread::new;
    }

    /** A borrower that fails ends the JVM, so that a broken run cannot pass for a result. */
    public static Thread start(ThreadFactory factory, Body body) {
        Thread thread = factory.newThread(() -> {
            try {
                body.run();
            } catch (Throwable failure) {
                failure.printStackTrace(System.out);
                Runtime.getRuntime().halt(1);
            }
        });
        thread.start();
        return thread;
    }

    /** They begin together. Started one by one beside a saturated server, 800 clients would take 20 s to arrive. */
    public static List<Thread> startTogether(int count, Body body) {
        var allStarted = new Phaser(count + 1);
        List<Thread> threads = Stream.generate(() -> start(Thread::new, () -> {
                    allStarted.arriveAndAwaitAdvance();
                    body.run();
                }))
                .limit(count)
                .toList();
        allStarted.arriveAndAwaitAdvance();
        return threads;
    }

    /** Loops, because a permit left over from the pool's own unpark would cut a single park short. */
    public static void sleepUntil(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
