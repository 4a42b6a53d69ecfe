package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.FakeAdapter.Conn;
import io.cpool.internal.concurrent.Clock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/**
 * Random operations and adapter faults. After each step: one holder, the ceiling, closed once, and nobody waits beside
 * an idle connection or past the deadline. At the end: full capacity, everything closed, no timer or thread left.
 */
class InvariantsTest {
    enum Operation {
        BORROW,
        TRY_BORROW,
        CANCEL,
        RELEASE,
        DROP,
        STALE_ENTRY,
        TICK,
        WAIT,
        RECONFIGURE,
        ROTATE,
        SUSPEND,
        START,
        CHECK,
        ABANDON,
        KILL,
        SILENCE,
        BREAK_ADAPTER,
        WAKE_CALL,
        HEAL
    }

    /** An operation, and a number that picks its target or its size. */
    record Step(Operation operation, int pick) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        var common = Arbitraries.of(Operation.BORROW, Operation.RELEASE, Operation.TICK);
        var operations = Arbitraries.oneOf(common, Arbitraries.of(Operation.class));
        return Combinators.combine(operations, Arbitraries.randomValue(random -> random.nextInt(1 << 16)))
                .as(Step::new)
                .list()
                .ofMinSize(40)
                .ofMaxSize(120);
    }

    @Property(tries = 100, seed = "20", shrinking = ShrinkingMode.OFF, afterFailure = AfterFailureMode.PREVIOUS_SEED)
    void anySequenceKeepsTheInvariants(@ForAll("steps") List<Step> steps, @ForAll boolean resets) {
        new Run(resets, false).play(steps, false);
    }

    @Property(tries = 60, seed = "22", shrinking = ShrinkingMode.OFF, afterFailure = AfterFailureMode.PREVIOUS_SEED)
    void anAdaptivePoolKeepsThemToo(@ForAll("steps") List<Step> steps, @ForAll boolean resets) {
        new Run(resets, true).play(steps, false);
    }

    @Property(tries = 30, seed = "21", shrinking = ShrinkingMode.OFF, afterFailure = AfterFailureMode.PREVIOUS_SEED)
    void aDrainAtAnyPointClosesEverythingOnce(@ForAll("steps") List<Step> steps, @ForAll boolean resets) {
        new Run(resets, false).play(steps, true);
    }

    private static final class Run extends PoolFixture {
        private record Pending(CompletableFuture<PoolEntry<Conn>> future, long deadline) {}

        private final List<Pending> pending = new ArrayList<>();
        private final List<PoolEntry<Conn>> held = new ArrayList<>();
        private final List<PoolEntry<Conn>> stale = new ArrayList<>();

        private final boolean adaptive;

        Run(boolean resets, boolean adaptive) {
            this.adaptive = adaptive;
            adapter = resets ? FakeAdapter.resetting(time) : adapter;
        }

        private PoolPolicy.Builder policy(int pick) {
            int maximum = 1 + pick % 4;
            return size(adaptive ? 2 * maximum : maximum)
                    .sizing(adaptive ? Sizing.ADAPTIVE : Sizing.FIXED)
                    .minimumIdle((pick >> 2) % 2 * maximum)
                    .heartbeat(List.of(Heartbeat.values()).get((pick >> 3) % 4))
                    .aliveBypassWindow(ms((pick >> 5) % 2 * 500L))
                    .maxUses((pick >> 6) % 2 * 3)
                    .maxWaiters((pick >> 7) % 2 * 4)
                    .maxLifetime(seconds((pick >> 8) % 2 * 8L))
                    .idleTimeout(seconds((pick >> 9) % 2 * 4L))
                    .leakTimeout(seconds((pick >> 10) % 2))
                    .keepaliveTime(seconds(2))
                    .housekeepingInterval(seconds(1))
                    .connectionTimeout(seconds(4))
                    .validationTimeout(seconds(1))
                    .createTimeout(seconds(2));
        }

        void play(List<Step> steps, boolean drain) {
            PoolPolicy.Builder policy = policy(steps.get(0).pick());
            build(adaptive ? size(1).sizing(Sizing.ADAPTIVE) : policy);
            if (adaptive) {
                reconfigure(policy); // leaves the limit below the ceiling
            }
            try {
                for (Step step : steps) {
                    apply(step.operation(), step.pick());
                    collect();
                    checkInvariants();
                }
                if (drain) {
                    heal();
                    pool.close(ms(0));
                    assertThat(stats().total()).isZero();
                }
            } finally {
                pending.forEach(each -> each.future().cancel(false));
                collect();
                finish();
            }
        }

        private void apply(Operation operation, int pick) {
            switch (operation) {
                case BORROW -> pending.add(new Pending(pool.borrowAsync(), time.now() + 4 * Clock.SECOND));
                case TRY_BORROW -> pool.tryBorrow().map(this::hold).ifPresent(held::add);
                case CANCEL -> one(pending, pick, each -> each.future().cancel(false));
                case RELEASE -> one(held, pick, entry -> end(entry, this::release));
                case DROP -> one(held, pick, entry -> end(entry, this::drop));
                case STALE_ENTRY -> one(stale, pick, pick % 2 == 0 ? pool::release : pool::drop);
                case TICK -> time.advance(ms(pick % 300), this::collect);
                case WAIT -> time.advance(ms(pick % 6_000), this::collect);
                case RECONFIGURE -> reconfigure(policy(pick));
                case ROTATE -> pool.rotate();
                case SUSPEND -> {
                    heal(); // it would wait for calls that hang on the real clock, as would a drain
                    pool.suspend();
                }
                case START -> pool.start();
                case CHECK -> {
                    var unused = pool.check(ms(pick % 2_000));
                }
                case ABANDON -> {
                    heal();
                    abandon();
                }
                case KILL -> one(open(), pick, number -> conn(number).dead = true);
                case SILENCE -> open().forEach(number -> conn(number).silent = true);
                case BREAK_ADAPTER -> breakAdapter(pick);
                case WAKE_CALL -> {
                    if (adapter.hanging() > 0) {
                        adapter.wake(pick % adapter.hanging());
                    }
                }
                case HEAL -> heal();
            }
        }

        private void heal() {
            adapter.heal();
            collect();
        }

        private void breakAdapter(int pick) {
            FakeAdapter.Step fault = List.<FakeAdapter.Step>of(
                            adapter::hang,
                            adapter.take(ms(pick % 3_000)),
                            fail(new IOException()),
                            fail(new InternalError()),
                            fail(new FakeAdapter.WrongPassword()))
                    .get(pick % 5);
            switch (pick / 5 % 7) {
                case 0, 1 -> adapter.onCreate = fault;
                case 2 -> adapter.onValidate = fault;
                case 3 -> adapter.onClose = fault;
                case 4 -> adapter.onAbort = fault;
                case 5 -> adapter.onReset = fail(new InternalError());
                default -> adapter.createsNull = true;
            }
        }

        private static <E> void one(List<E> from, int pick, Consumer<E> action) {
            if (!from.isEmpty()) {
                action.accept(from.get(pick % from.size()));
            }
        }

        private void end(PoolEntry<Conn> entry, Consumer<PoolEntry<Conn>> how) {
            held.remove(entry);
            stale.add(entry);
            how.accept(entry);
        }

        private boolean isHealthy() {
            return adapter.hanging() == 0
                    && pool.stats().createFailures() == 0
                    && pool.stats().writeOffs() == 0;
        }

        /** Takes over what the pool has handed out, and checks that it could not have handed out more. */
        private void collect() {
            int waiting = stats().waiting();
            until(
                    "the futures of those who left the queue complete",
                    () -> pending.stream().filter(it -> !it.future().isDone()).count() == waiting);
            for (Pending each : List.copyOf(pending)) {
                if (each.future().isDone()) {
                    pending.remove(each);
                    if (!each.future().isCompletedExceptionally()) {
                        held.add(hold(join(each.future())));
                    } else if (time.now() >= each.deadline() && isHealthy()) {
                        assertThat(pool.stats().active())
                                .as("borrowed at a timeout")
                                .isGreaterThanOrEqualTo(pool.stats().maximum());
                    }
                } else {
                    assertThat(time.now()).as("the deadline").isLessThanOrEqualTo(each.deadline());
                }
            }
            PoolStats stats = pool.stats();
            assertThat((long) stats.active())
                    .as("borrows")
                    .isEqualTo(held.stream()
                            .filter(entry -> entry.isOpen() && !entry.slot.resource().abandoned)
                            .count());
            if (waiting > 0 && adapter.hanging() == 0) {
                assertThat(stats.idle() - inside.reserved())
                        .as("idle while somebody waits")
                        .isZero();
                if (stats.createFailures() == 0) {
                    assertThat(stats.active()).as("full if somebody waits").isGreaterThanOrEqualTo(stats.limit());
                }
            }
        }
    }
}
