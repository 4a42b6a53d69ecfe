package io.cpool.benchmarks.workloads;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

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

    /** Loops, because a permit left over from the pool's own unpark would cut a single park short. */
    public static void sleepUntil(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
