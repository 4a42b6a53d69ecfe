package io.cpool.internal.keyed;

import io.cpool.ConnectionFactory;
import io.cpool.KeyedConnectionFactory;
import io.cpool.PoolPolicy;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A scripted server for each key. A step such as "create a" can be made to hang, ignoring interrupts, or to fail. */
final class Servers implements KeyedConnectionFactory<String, Servers.Conn> {
    static final class Conn {
        final String key;
        final AtomicBoolean held = new AtomicBoolean();
        final AtomicBoolean closed = new AtomicBoolean();

        Conn(String key) {
            this.key = key;
        }
    }

    final Set<String> failing = ConcurrentHashMap.newKeySet();
    final Set<Conn> open = ConcurrentHashMap.newKeySet();
    final Queue<String> violations = new ConcurrentLinkedQueue<>();
    final AtomicInteger lookups = new AtomicInteger();
    final AtomicInteger adapters = new AtomicInteger();
    final AtomicInteger attempts = new AtomicInteger();

    /** Counted from the start of a create to the end of the close. */
    final AtomicInteger sockets = new AtomicInteger();

    final AtomicInteger peak = new AtomicInteger();
    volatile Thread lookedUpOn;
    volatile boolean closedAfterItsAdapter;

    // Guarded by this.
    private final Set<String> hanging = ConcurrentHashMap.newKeySet();
    private final Queue<String> hung = new ConcurrentLinkedQueue<>();

    synchronized void hang(String... steps) {
        hanging.addAll(List.of(steps));
    }

    synchronized void heal() {
        hanging.clear();
        hung.clear();
        failing.clear();
        notifyAll();
    }

    /** How many calls hang now, lookups aside. */
    synchronized int hungCalls() {
        return (int) hung.stream().filter(step -> !step.startsWith("forKey")).count();
    }

    synchronized int hungLookups() {
        return hung.size() - hungCalls();
    }

    List<String> openKeys() {
        return open.stream().map(connection -> connection.key).sorted().toList();
    }

    private void step(String step) throws IOException {
        synchronized (this) {
            if (hanging.contains(step)) {
                hung.add(step);
            }
            while (hanging.contains(step)) {
                try {
                    wait();
                } catch (InterruptedException ignored) {
                    // As a socket read would.
                }
            }
        }
        if (failing.contains(step)) {
            throw new ConnectException(step + " failed");
        }
    }

    @Override
    public ConnectionFactory<Conn> forKey(String key) throws IOException {
        lookups.incrementAndGet();
        lookedUpOn = Thread.currentThread();
        step("forKey " + key);
        return new Adapter(key);
    }

    private final class Adapter implements ConnectionFactory<Conn>, AutoCloseable {
        private final String key;
        private final AtomicBoolean closed = new AtomicBoolean();

        Adapter(String key) {
            this.key = key;
            adapters.incrementAndGet();
        }

        @Override
        public Conn create() throws IOException {
            attempts.incrementAndGet();
            peak.accumulateAndGet(sockets.incrementAndGet(), Math::max);
            try {
                step("create " + key);
            } catch (IOException e) {
                sockets.decrementAndGet();
                throw e;
            }
            Conn connection = new Conn(key);
            open.add(connection);
            return connection;
        }

        @Override
        public boolean validate(Conn connection) throws IOException {
            check(connection.key.equals(key) && !connection.held.get(), "probed under its holder or the wrong key");
            step("validate " + key);
            return true;
        }

        @Override
        public void close(Conn connection) throws IOException {
            check(!connection.held.get(), "closed under its holder");
            step("close " + key);
            abort(connection);
        }

        @Override
        public void abort(Conn connection) {
            check(connection.key.equals(key), "closed under the wrong key");
            if (closed.get()) {
                closedAfterItsAdapter = true;
            }
            check(connection.closed.compareAndSet(false, true), "closed twice");
            open.remove(connection);
            sockets.decrementAndGet();
        }

        @Override
        public void configure(PoolPolicy policy) {
            check(!closed.get(), "configured after its close");
            if (failing.contains("configure " + key)) {
                throw new IllegalArgumentException("no");
            }
        }

        @Override
        public boolean isPermanent(Throwable createFailure) {
            return key.startsWith("locked");
        }

        @Override
        public void close() {
            check(closed.compareAndSet(false, true), "an adapter was closed twice");
            adapters.decrementAndGet();
        }
    }

    void check(boolean fine, String otherwise) {
        if (!fine) {
            violations.add(otherwise);
        }
    }
}
