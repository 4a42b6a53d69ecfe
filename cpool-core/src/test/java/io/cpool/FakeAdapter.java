package io.cpool;

import io.cpool.fixture.FakeTime;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** An adapter that follows a script, and notes whatever a pool must never do to it. It has no {@code reset}. */
class FakeAdapter implements ConnectionFactory<FakeAdapter.Conn> {
    /** What a call does before it returns. */
    interface Step {
        void run() throws Exception;
    }

    static final Step SUCCEED = () -> {};

    /** A failure that waiting will not cure. */
    static final class WrongPassword extends Exception {
        private static final long serialVersionUID = 1L;

        WrongPassword() {
            super("password authentication failed");
        }
    }

    /** All connections are equal, so a pool has to go by identity. Tests compare their numbers. */
    final class Conn {
        final int number;
        final AtomicBoolean held = new AtomicBoolean();
        final AtomicInteger probes = new AtomicInteger();
        final AtomicInteger resets = new AtomicInteger();
        final AtomicInteger ends = new AtomicInteger();
        volatile boolean dead;
        volatile boolean silent;
        volatile boolean aborted;
        volatile boolean abandoned;

        Conn(int number) {
            this.number = number;
        }

        boolean isOpen() {
            return ends.get() == 0;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Conn;
        }

        @Override
        public int hashCode() {
            return 0;
        }

        @Override
        public String toString() {
            violations.add("toString was called on connection " + number);
            return "hunter2";
        }
    }

    final List<Conn> made = new CopyOnWriteArrayList<>();
    final List<String> violations = new CopyOnWriteArrayList<>();
    final Set<Thread> callers = ConcurrentHashMap.newKeySet();
    final AtomicInteger attempts = new AtomicInteger();
    final AtomicInteger interrupts = new AtomicInteger();

    /** Connections from the start of their create to the end of their close, and the most there ever were. */
    final AtomicInteger live = new AtomicInteger();

    final AtomicInteger peak = new AtomicInteger();

    volatile Step onCreate = SUCCEED;
    volatile Step onValidate = SUCCEED;
    volatile Step onClose = SUCCEED;
    volatile Step onAbort = SUCCEED;
    volatile Step onReset = SUCCEED;
    volatile boolean createsNull;

    private final List<CountDownLatch> hanging = new CopyOnWriteArrayList<>();
    private final FakeTime time;

    FakeAdapter(FakeTime time) {
        this.time = time;
    }

    /** The same with a {@code reset}, which takes releases off their shortest path. */
    static FakeAdapter resetting(FakeTime time) {
        return new FakeAdapter(time) {
            @Override
            public void reset(Conn connection) throws Exception {
                connection.resets.incrementAndGet();
                onReset.run();
            }
        };
    }

    @Override
    public Conn create() throws Exception {
        callers.add(Thread.currentThread());
        attempts.incrementAndGet();
        peak.accumulateAndGet(live.incrementAndGet(), Math::max);
        Conn connection = null;
        try {
            onCreate.run();
            connection = createsNull ? null : register();
            return connection;
        } finally {
            if (connection == null) {
                live.decrementAndGet();
            }
        }
    }

    private synchronized Conn register() {
        Conn connection = new Conn(made.size() + 1);
        made.add(connection);
        return connection;
    }

    @Override
    public boolean validate(Conn connection) throws Exception {
        callers.add(Thread.currentThread());
        check(!connection.held.get(), "was probed under its holder", connection);
        check(connection.isOpen() || connection.aborted, "was probed after its close", connection);
        connection.probes.incrementAndGet();
        if (connection.silent) {
            hang();
        }
        onValidate.run();
        return !connection.dead;
    }

    @Override
    public void close(Conn connection) throws Exception {
        check(!connection.held.get(), "was closed under its holder", connection);
        end(connection, onClose);
    }

    @Override
    public void abort(Conn connection) throws Exception {
        connection.aborted = true;
        end(connection, onAbort);
    }

    private void end(Conn connection, Step step) throws Exception {
        callers.add(Thread.currentThread());
        check(!connection.abandoned, "was closed though abandoned", connection);
        check(connection.ends.incrementAndGet() == 1, "was closed twice", connection);
        try {
            step.run();
        } finally {
            live.decrementAndGet();
        }
    }

    @Override
    public boolean isPermanent(Throwable createFailure) {
        return createFailure instanceof WrongPassword;
    }

    void check(boolean fine, String otherwise, Conn connection) {
        if (!fine) {
            violations.add("connection " + connection.number + " " + otherwise);
        }
    }

    static Step fail(Throwable thrown) {
        return () -> {
            if (thrown instanceof Error error) {
                throw error;
            }
            throw (Exception) thrown;
        };
    }

    /** A step that takes this long on the fake clock. */
    Step take(Duration duration) {
        return () -> {
            var gate = new CountDownLatch(1);
            Future<?> timer = time.schedule(() -> open(gate), duration);
            block(gate);
            timer.cancel(false);
        };
    }

    /** Blocks until it is woken. Like a socket read, it ignores interrupts. */
    void hang() {
        block(new CountDownLatch(1));
    }

    private void block(CountDownLatch gate) {
        hanging.add(gate);
        while (gate.getCount() > 0) {
            try {
                gate.await();
            } catch (InterruptedException e) {
                interrupts.incrementAndGet();
            }
        }
    }

    private void open(CountDownLatch gate) {
        hanging.remove(gate);
        gate.countDown();
    }

    int hanging() {
        return hanging.size();
    }

    /** Lets one of the calls that hang go on; 0 is the oldest. */
    void wake(int index) {
        open(hanging.get(index));
    }

    /** Ends every fault, and lets the calls that hang go on. */
    void heal() {
        onCreate = onValidate = onClose = onAbort = onReset = SUCCEED;
        createsNull = false;
        made.forEach(connection -> connection.silent = false);
        hanging.forEach(this::open);
    }

    /** The numbers of the connections that have not been closed or aborted. */
    List<Integer> open() {
        return made.stream()
                .filter(Conn::isOpen)
                .map(connection -> connection.number)
                .toList();
    }

    int probes() {
        return made.stream().mapToInt(connection -> connection.probes.get()).sum();
    }
}
