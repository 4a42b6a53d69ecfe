package io.cpool.internal.engine;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionInfo;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.RetireReason;
import io.cpool.internal.concurrent.Alarm;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.concurrent.PoolLock;
import io.cpool.internal.engine.AdapterCall.Kind;
import io.cpool.internal.observe.Diagnosis;
import io.cpool.internal.observe.Events;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pool, or one key of a keyed pool: its parts, its policy, and what an operator can do to it.
 *
 * <p>{@link Borrowing} and {@link Returning} run on the caller's thread, and take no lock while a connection is ready and
 * nobody waits. Everything else happens under one lock. Whichever thread changes something there, be it a borrower, a
 * worker or a timer, then runs {@link #reconcile}. That looks at the state and not at the event, so there is no retry to
 * count and no wake-up to forget.
 *
 * <p>The other parts are wholly guarded by the lock. They reach each other through the methods here, which assert that.
 */
public final class Engine<T> {
    public final PoolLock lock;
    public final Borrowing<T> borrowing;
    public final Returning<T> returning;
    public final Diagnosis diagnosis;

    final Foundation foundation;
    final Clock clock;
    final Events events;
    final ConnectionFactory<T> adapter;
    final Sharing sharing;

    /** Keeps the adapter and the pool on the same policy, without calling the adapter under the pool's lock. */
    private final Lock reconfiguring = new ReentrantLock();

    // Written under the lock.
    private volatile Limits limits;
    private volatile boolean closed;

    // Guarded by the lock.
    private final Ceiling ceiling;
    private final SlotTable<T> table;
    private final Alarm alarm;
    private final WaitQueue<T> queue = new WaitQueue<>(this);
    private final Dispatcher<T> dispatcher = new Dispatcher<>(this);
    private final Planner<T> planner = new Planner<>(this);
    private final AdapterCalls calls = new AdapterCalls(this);
    private final ConnectionTasks<T> tasks = new ConnectionTasks<>(this);
    private final Server server = new Server(this);
    private final Housekeeping<T> housekeeping = new Housekeeping<>(this);
    private final Rechecks<T> rechecks = new Rechecks<>(this);
    private final Sizer<T> sizer = new Sizer<>(this);
    private final Health health = new Health(this);
    private final Holders holders = new Holders(this);
    private final Refusals refusals = new Refusals(this);
    private boolean used;
    private boolean suspended;

    public Engine(
            Foundation foundation,
            Events events,
            ConnectionFactory<T> adapter,
            Limits limits,
            Ceiling ceiling,
            Sharing sharing) {
        this.foundation = foundation;
        this.events = events;
        this.adapter = adapter;
        this.limits = limits;
        this.ceiling = ceiling;
        this.sharing = sharing;
        clock = foundation.clock;
        Runnable step = this::reconcile;
        lock = foundation.lock.reconciledBy(() -> sharing.aroundReconcile(step));
        alarm = new Alarm(lock);
        table = new SlotTable<>(ceiling);
        returning = new Returning<>(this, table, dispatcher);
        borrowing = new Borrowing<>(this, table, dispatcher, returning);
        diagnosis = new Diagnosis(clock, () -> lock.read(this::holdersToDiagnose));
        detectHooks(adapter, adapter.reportsBreakage());
        sizer.follow(limits, ceiling);
    }

    /** Finds out which optional methods need calling. A key's real adapter arrives late, but before its first connection. */
    public void detectHooks(ConnectionFactory<?> real, boolean reportsBreakage) {
        borrowing.callBeforeBorrow(overrides(real, "beforeBorrow"));
        returning.callOnReturn(overrides(real, "isBroken"), foundation.resets && overrides(real, "reset"));
        rechecks.setNeeded(!reportsBreakage);
    }

    /** It only spares the call of a default that does nothing. A proxy overrides all, and gets every call. */
    private static boolean overrides(ConnectionFactory<?> adapter, String method) {
        try {
            return adapter.getClass().getMethod(method, Object.class).getDeclaringClass() != ConnectionFactory.class;
        } catch (NoSuchMethodException | LinkageError e) {
            return true; // Calling it is always right, only slower.
        }
    }

    /** Ends every change: serves the queue from what is idle, then has connections found for those who still wait. */
    private void reconcile() {
        long now = clock.now();
        returning.retireLost();
        sizer.adjust(now);
        // Race: a releaser makes its slot idle, then asks the gate. We update the gate, then search for idle slots.
        // One of the two sees the other.
        dispatcher.updateGate();
        boolean anyIdle = dispatcher.dispatchIdle(now);
        if (!closed) {
            planner.plan(now, anyIdle);
            health.settleChecks(now, anyIdle);
            housekeeping.keepSweeping();
        }
        dispatcher.updateGate();
    }

    // What an operator does. Each of these takes the lock.

    public void start() {
        lock.changeAndReconcile(() -> {
            used = true;
            if (suspended) {
                suspended = false;
                housekeeping.reschedule();
            }
        });
    }

    public void startAndAwaitWarmth() {
        long since = clock.now();
        start();
        var warm = new CompletableFuture<@Nullable Void>();
        lock.changeAndReconcile(() -> health.tellWhenWarm(warm, limits.connectionTimeout));
        try {
            warm.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lock.read(refusals::interrupted).toException(clock.now() - since);
        } catch (ExecutionException e) {
            // Made on a worker, for this caller alone: give it the caller's stack.
            throw (PoolException) Objects.requireNonNull(e.getCause()).fillInStackTrace();
        }
    }

    /** It does not wait for the closes. {@link Shutdown#awaitCalls} does. */
    public void suspend() {
        lock.changeAndReconcile(() -> {
            suspended = true;
            housekeeping.suspended();
        });
    }

    public void reconfigure(PoolPolicy policy) {
        reconfiguring.lock();
        try {
            adapter.configure(policy);
            lock.changeAndReconcile(() -> {
                limits = new Limits(policy);
                ceiling.moveTo(policy.maximumPoolSize());
                sizer.follow(limits, ceiling);
                returning.refresh();
                housekeeping.reschedule();
                planner.topUp(0);
            });
        } finally {
            reconfiguring.unlock();
        }
    }

    public void rotate() {
        lock.changeAndReconcile(() -> {
            tasks.startAfresh();
            tasks.retireAllWhenFree(RetireReason.ROTATED);
        });
    }

    public void abandon() {
        lock.changeAndReconcile(() -> {
            for (Slot<T> slot : table.list()) {
                slot.abandon();
                table.remove(slot);
                lock.afterUnlock(slot::cancelWatch);
            }
            calls.abandon();
            queue.endStarvation();
            tasks.startAfresh();
            used &= !queue.isEmpty() || health.wantsWarmth() || health.wantsAnswer();
            housekeeping.reschedule();
        });
    }

    /** Refuses borrowers, and begins to close the connections. It does not wait. {@link Shutdown} does. */
    public void stopLending() {
        lock.changeAndReconcile(() -> {
            closed = true;
            Refusal refusal = refusals.closed();
            queue.refuseAll(refusal);
            health.refuseAllChecks(refusal);
            tasks.retireAllWhenFree(RetireReason.CLOSED);
            table.list().forEach(slot -> lock.afterUnlock(slot::cancelWatch));
            housekeeping.reschedule();
        });
    }

    /** Completes when a probe or a create succeeds, or the pool proves merely busy. */
    public CompletableFuture<@Nullable Void> check(long timeout) {
        var answered = new CompletableFuture<@Nullable Void>();
        lock.changeAndReconcile(() -> health.tellWhenAnswered(answered, timeout));
        return answered;
    }

    /** Why the pool is down, if it knows that without asking the server. */
    public @Nullable String knownProblem() {
        return lock.read(
                () -> health.isKnownDown(clock.now()) ? refusals.unavailable().explanation() : null);
    }

    public List<ConnectionInfo> snapshot() {
        return lock.read(holders::snapshot).stream()
                .map(Supplier::get)
                .sorted(Comparator.comparingLong(ConnectionInfo::id))
                .toList();
    }

    List<Diagnosis.Holder> holdersToDiagnose() {
        return holders().toDiagnose(table, adapter);
    }

    public Counts stats() {
        return lock.read(() -> {
            int active = table.countBorrowed();
            return new Counts(
                    table.size(),
                    table.size() - active,
                    active,
                    ceiling.maximum(),
                    queue.size(),
                    calls.count(Kind.CREATE),
                    calls.closes(),
                    calls.stuck(),
                    table.borrowsSoFar(),
                    events.timeouts(),
                    table.addedSoFar(),
                    server.failuresSoFar(),
                    tasks.retiredSoFar(),
                    events.leaks(),
                    calls.writeOffs(),
                    sizer.limit(),
                    sizer.reason());
        });
    }

    // The state.

    public Limits limits() {
        return limits;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Somebody wants something of the pool, which may have timers and connections from now on. */
    void markUsed() {
        used = guarded(true);
    }

    boolean isSuspended() {
        return guarded(suspended);
    }

    /** Whether connections may be in use, as they may while the pool is suspended. */
    boolean isLending() {
        return guarded(used) && !closed;
    }

    /** Whether the pool does its housekeeping. */
    boolean isRunning() {
        return isLending() && !suspended;
    }

    // The guarded parts.

    private <P> P guarded(P part) {
        assert lock.isHeld() : "The pool's lock is not held";
        return part;
    }

    Ceiling ceiling() {
        return guarded(ceiling);
    }

    SlotTable<T> table() {
        return guarded(table);
    }

    Alarm alarm() {
        return guarded(alarm);
    }

    WaitQueue<T> queue() {
        return guarded(queue);
    }

    Dispatcher<T> dispatcher() {
        return guarded(dispatcher);
    }

    Planner<T> planner() {
        return guarded(planner);
    }

    AdapterCalls calls() {
        return guarded(calls);
    }

    ConnectionTasks<T> tasks() {
        return guarded(tasks);
    }

    Server server() {
        return guarded(server);
    }

    Housekeeping<T> housekeeping() {
        return guarded(housekeeping);
    }

    Rechecks<T> rechecks() {
        return guarded(rechecks);
    }

    Sizer<T> sizer() {
        return guarded(sizer);
    }

    Health health() {
        return guarded(health);
    }

    Holders holders() {
        return guarded(holders);
    }

    Refusals refusals() {
        return guarded(refusals);
    }
}
