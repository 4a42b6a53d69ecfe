package io.cpool.internal.observe;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** The Flight Recorder events. */
final class FlightEvents {
    private FlightEvents() {}

    @Name("io.cpool.BorrowWait")
    @Label("Borrow Waited")
    @Description("A borrow found no connection ready")
    @Category("cpool")
    static final class BorrowWait extends Event {
        final String pool;

        @Timespan
        final long waited;

        final String outcome;

        BorrowWait(String pool, long waited, String outcome) {
            this.pool = pool;
            this.waited = waited;
            this.outcome = outcome;
        }
    }

    @Name("io.cpool.Create")
    @Label("Connection Create")
    @Description("An attempt to open a connection ended; failure is absent if it succeeded")
    @Category("cpool")
    @StackTrace(false)
    static final class Create extends Event {
        final String pool;
        final long connection;

        @Timespan
        final long took;

        final @Nullable String failure;

        Create(String pool, long connection, long took, @Nullable String failure) {
            this.pool = pool;
            this.connection = connection;
            this.took = took;
            this.failure = failure;
        }
    }

    @Name("io.cpool.ProbeFailed")
    @Label("Probe Failed")
    @Description("A probe found a connection dead, or got no answer")
    @Category("cpool")
    @StackTrace(false)
    static final class ProbeFailed extends Event {
        final String pool;
        final long connection;
        final String problem;

        ProbeFailed(String pool, long connection, String problem) {
            this.pool = pool;
            this.connection = connection;
            this.problem = problem;
        }
    }

    @Name("io.cpool.Retire")
    @Label("Connection Retired")
    @Description("A connection left its pool")
    @Category("cpool")
    @StackTrace(false)
    static final class Retire extends Event {
        final String pool;
        final long connection;
        final String reason;

        @Timespan
        final long age;

        final long uses;

        Retire(String pool, long connection, String reason, long age, long uses) {
            this.pool = pool;
            this.connection = connection;
            this.reason = reason;
            this.age = age;
            this.uses = uses;
        }
    }

    @Name("io.cpool.Leak")
    @Label("Possible Leak")
    @Description("A borrow outlasted leakTimeout")
    @Category("cpool")
    @StackTrace(false)
    static final class Leak extends Event {
        final String pool;
        final long connection;
        final String holder;

        @Timespan
        final long held;

        Leak(String pool, long connection, String holder, long held) {
            this.pool = pool;
            this.connection = connection;
            this.holder = holder;
            this.held = held;
        }
    }
}
