package io.cpool.internal.keyed;

import static io.cpool.PoolException.Reason.CLOSED;
import static io.cpool.fixture.Parts.field;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionPool;
import io.cpool.PoolException;
import io.cpool.PoolStats;
import io.cpool.internal.keyed.Servers.Conn;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random histories, and races on real threads. */
@Tag("slow")
class KeyedInvariantsTest extends KeyedFixture {
    private static final List<String> KEYS = List.of("a", "b", "c", "d", "e");
    private static final List<String> STEPS = List.of("forKey", "create", "validate", "close");

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyHistoryKeepsTheTotalAndStrandsNoWaiter(int seed) {
        Random random = new Random(seed);
        boolean faults = seed % 2 == 1;
        build(
                perKey(1 + random.nextInt(3))
                        .minimumIdle(random.nextInt(4) / 3)
                        .aliveBypassWindow(ms(random.nextInt(2) * 500L))
                        .maxUses(random.nextInt(2) * 3)
                        .connectionTimeout(ms(3000)),
                1 + random.nextInt(5));
        for (int i = 0; i < 60; i++) {
            String key = KEYS.get(random.nextInt(KEYS.size()));
            String step = STEPS.get(random.nextInt(STEPS.size())) + " " + key;
            List<Borrower> holders = borrowers.stream().filter(Borrower::holds).toList();
            Borrower holder = holders.isEmpty() ? null : holders.get(random.nextInt(holders.size()));
            int choice = random.nextInt(faults ? 17 : 13);
            if (choice < 5 || (holder == null && choice < 10)) {
                borrower(key);
            } else if (choice < 9) {
                holder.release();
            } else {
                switch (choice) {
                    case 9 -> holder.drop();
                    case 10 -> advance(ms(random.nextInt(1500)));
                    case 11 -> pool.rotate(key);
                    case 12 -> {
                        if (!faults) { // It would wait for calls that hang, on the real clock.
                            pool.remove(key);
                        }
                    }
                    case 13 -> servers.hang(step);
                    case 14 -> servers.failing.add(step.replace("close", "create"));
                    default -> servers.heal();
                }
            }
            checkInvariants();
            if (!faults) {
                checkThatNobodyWaitsNeedlessly();
            }
        }
        servers.heal();
        advance(ms(400));
        checkThatNobodyWaitsNeedlessly();
    }

    /** A borrower may wait only if its key is at its ceiling, or the total is reached and nothing is idle. */
    private void checkThatNobodyWaitsNeedlessly() {
        PoolStats all = pool.stats();
        for (Borrower waiter : borrowers.stream().filter(Borrower::waits).toList()) {
            PoolStats own = pool.stats(waiter.key);
            assertThat(own.active() == own.maximum() || all.active() == all.maximum())
                    .as("%s waits with %s of %s", waiter.key, own, all)
                    .isTrue();
        }
    }

    /** Evictions race with warm borrows, and forgetting and removing race with creates. A lost wake-up is a timeout. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 12})
    void racingBorrowersAreAllServedFromTheirOwnKey(int total) {
        pool = builder(perKey(2).connectionTimeout(Duration.ofSeconds(30)), total)
                .build();
        List<CompletableFuture<Boolean>> threads = IntStream.range(0, 6)
                .mapToObj(seed -> spawn("borrower", () -> {
                    Random random = new Random(seed);
                    for (int i = 0; i < 1500; i++) {
                        String key = "k" + (random.nextInt(4) == 0 ? random.nextInt(20) : random.nextInt(2));
                        if (random.nextInt(100) == 0) {
                            pool.remove(key);
                        } else {
                            use(key, i % 7 == 0);
                        }
                    }
                    return true;
                }))
                .toList();
        threads.forEach(CompletableFuture::join);

        assertThat(pool.stats().timeouts()).isZero();
        assertThat(pool.stats().borrowed()).isGreaterThan(8000);
    }

    private void use(String key, boolean async) {
        ConnectionPool.Function<Conn, Boolean, RuntimeException> work = connection -> {
            servers.check(connection.held.compareAndSet(false, true), "has two holders");
            servers.check(connection.key.equals(key) && !connection.closed.get(), "is another key's, or closed");
            connection.held.set(false);
            return true;
        };
        try {
            Boolean unused = async ? join(pool.callAsync(key, work)) : pool.call(key, work);
        } catch (PoolException e) {
            assertThat(e.reason()).as(e.getMessage()).isEqualTo(CLOSED); // Its key was removed.
        }
    }

    @Test
    void manyKeysOverTimeLeaveNothingBehind() {
        pool = builder(perKey(1), 8).build();
        for (int i = 0; i < 5000; i++) {
            use("key " + i, false);
        }

        Map<?, ?> byKey = field(pool, "engine.keys.byKey");
        until(
                "the evicted keys are gone",
                () -> pool.keyCount() == 8 && byKey.size() == 8 && servers.adapters.get() == 8);
        assertThat(pool.stats().created()).isEqualTo(5000);
    }
}
