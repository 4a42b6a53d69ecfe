package io.cpool.internal.observe;

import io.cpool.internal.concurrent.StackRoom;
import io.cpool.internal.concurrent.Timers;
import io.cpool.internal.text.Texts;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reports one borrow if it outlasts {@code leakTimeout}, and again if it then ends. */
public final class LeakWatch {
    private enum State {
        WATCHING,
        REPORTING,
        REPORTED,
        ENDED
    }

    private final Events events;
    private final Thread borrower = Thread.currentThread();
    private final Throwable origin = new Throwable("Borrowed here");

    /** Not a lock, since a listener or an appender may need one that the holder has as it releases. */
    private final AtomicReference<State> state = new AtomicReference<>(State.WATCHING);

    private volatile @Nullable Future<?> timer;
    private volatile long held;

    /** Captures the calling thread and its stack. */
    public LeakWatch(Events events) {
        this.events = events;
    }

    /** Takes the timer that will call {@link #report}. */
    public void start(Future<?> timer) {
        this.timer = timer;
    }

    public void report(long id, long heldSoFar) {
        if (state.compareAndSet(State.WATCHING, State.REPORTING)) {
            events.leaked(id, Texts.nameOf(borrower), heldSoFar, origin);
            // Race: if it came back meanwhile, saying so falls to us, so that the lines are in order.
            if (!state.compareAndSet(State.REPORTING, State.REPORTED)) {
                events.leakReturned(id, held);
            }
        }
    }

    /** Stops watching a connection that has come back. */
    public void returned(long id, long heldFor) {
        held = heldFor;
        if (state.getAndSet(State.ENDED) == State.REPORTED) {
            events.leakReturned(id, heldFor);
        }
        StackRoom.require();
        cancel();
    }

    /** Makes no report from now on. */
    public void cancel() {
        state.compareAndSet(State.WATCHING, State.ENDED);
        Timers.cancel(timer);
    }

    public List<StackTraceElement> stack() {
        return List.of(origin.getStackTrace());
    }
}
