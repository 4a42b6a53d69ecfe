package io.cpool.internal.keyed;

import static io.cpool.PoolException.Reason.CLOSED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static io.cpool.fixture.Threads.spawn;
import static io.cpool.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.ConnectionFactory;
import io.cpool.KeyedConnectionFactory;
import io.cpool.KeyedConnectionPool;
import io.cpool.LimitReason;
import io.cpool.PoolListener;
import io.cpool.PoolPolicy;
import io.cpool.RetireReason;
import io.cpool.fixture.Parts;
import io.cpool.fixture.PlainAdapter;
import io.cpool.internal.engine.Counts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How keys appear, are steered, and end. */
class KeysTest extends KeyedFixture {

    @Test
    void aKeyIsForgottenWithItsLastConnectionAndItsCountsAreKept() {
        build(perKey(2).idleTimeout(Duration.ofMinutes(1)), 10);
        assertThat(pool.stats("a").total()).isZero();
        assertThat(pool.keyCount()).isZero();
        fill("a", "a");
        fill("a");
        assertThat(servers.lookups).hasValue(1);
        assertThat(poolThreads).contains(servers.lookedUpOn);

        advance(Duration.ofMinutes(2));
        assertThat(pool.keyCount()).isZero();
        assertThat(servers.adapters).hasValue(0);
        assertThat(time.pending()).isZero();
        assertThat(pool.stats())
                .usingRecursiveComparison()
                .isEqualTo(new Counts(0, 0, 0, 10, 0, 0, 0, 0, 3, 0, 2, 0, 2, 0, 0, 10, LimitReason.POLICY));

        fill("a");
        assertThat(servers.lookups).hasValue(2);
    }

    @Test
    void anUnknownKeyFailsAtOnceEvictsNothingAndIsAskedForAgain() {
        build(perKey(1), 1);
        fill("a");
        servers.failing.add("forKey new");

        assertThat(borrower("new").failure(UNAVAILABLE))
                .hasCauseInstanceOf(IOException.class)
                .hasMessageContaining("forKey new failed");
        assertThat(pool.keyCount()).isOne();
        assertThat(pool.failures()).isEmpty();
        assertThat(servers.openKeys()).containsExactly("a");

        servers.heal();
        borrow("new");
    }

    @Test
    void waitersKeepTheirOrderWhileForKeyIsSlow() {
        build(perKey(1), 5);
        servers.hang("forKey a");
        List<Borrower> queue = Stream.generate(() -> borrower("a")).limit(4).toList();
        borrow("b");
        servers.heal();

        for (Borrower next : queue) {
            join(next.outcome);
            assertThat(queue.stream().filter(Borrower::holds)).containsExactly(next);
            next.release();
        }
        assertThat(servers.lookups).hasValue(2);
    }

    @Test
    void aForKeyThatHangsMissesNoDeadlineAndItsLateAdapterIsClosed() {
        build(perKey(1).connectionTimeout(ms(600)).createTimeout(ms(1000)), 5);
        servers.hang("forKey a");
        Borrower first = borrower("a");
        advance(ms(600));
        first.failure(UNAVAILABLE);
        Borrower second = borrower("a");
        advance(ms(400));

        assertThat(second.failure(UNAVAILABLE))
                .hasMessageContaining("forKey failed: it had not returned after 1000 ms");
        borrower("a").failure(UNAVAILABLE);
        assertThat(servers.lookups).as("no second thread hangs beside it").hasValue(1);

        servers.heal();
        until("it is forgotten", () -> pool.keyCount() == 0 && servers.adapters.get() == 0);
        borrow("a");
    }

    @Test
    void removeEndsAKeyNowAndItsAdapterWithItsLastConnection() {
        build(perKey(1), 5);
        Borrower holder = borrow("a");
        Borrower waiter = borrower("a");
        fill("b");
        pool.remove("a");
        pool.remove("b");
        pool.remove("never used");

        waiter.failure(CLOSED);
        assertThat(servers.openKeys()).containsExactly("a");
        assertThat(servers.adapters).hasValue(1);
        borrow("a");
        assertThat(pool.stats().active()).as("the old one still counts").isEqualTo(2);
        holder.release();
        assertThat(servers.openKeys()).containsExactly("a");
        assertThat(servers.adapters).hasValue(1);
    }

    @Test
    void aConnectionThatOpensAfterItsKeyWasRemovedIsClosed() {
        build(perKey(1), 1);
        servers.hang("create a");
        Borrower waiter = borrower("a");
        pool.remove("a");
        waiter.failure(CLOSED);
        join(borrower("b").outcome);
        servers.heal();

        until("it is closed", () -> servers.sockets.get() == 1 && servers.adapters.get() == 1);
        assertThat(servers.closedAfterItsAdapter).isFalse();
        assertThat(servers.openKeys()).containsExactly("b");
    }

    @Test
    void aDropSuspectsOnlyItsOwnKey() {
        build(perKey(2), 5);
        fill("a", "a", "b");
        servers.failing.addAll(List.of("validate a", "validate b"));
        borrow("a").drop();
        fill("a", "b");

        assertThat(pool.stats("a").created()).isEqualTo(3);
        assertThat(pool.stats("b").created()).isOne();
    }

    @Test
    void anotherPoolsEntryIsRefused() {
        build(perKey(1), 1);
        try (var other = KeyedConnectionPool.builder(new Servers()).build();
                var entry = other.borrow("a")) {
            assertThatThrownBy(() -> pool.drop(entry)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aKeysSecretIsShownNowhere() {
        build(perKey(1).connectionTimeout(ms(100)), 2);
        String key = "jdbc:postgresql://app:hunter2@db/mandant-ü?password=hunter2\nnext line";
        Borrower holder = borrow(key);
        servers.failing.add("create " + key + "2");
        Borrower waiter = borrower(key + "2");
        advance(ms(100));

        assertThat(List.of(
                        waiter.failure(UNAVAILABLE).getMessage(),
                        join(holder.outcome),
                        pool.failures(),
                        pool.snapshot().keySet()))
                .allSatisfy(shown ->
                        assertThat(shown.toString()).contains("mandant-ü").doesNotContain("hunter2", "\n"));
    }

    @Test
    void steeringReachesEveryKeyAndThoseToCome() {
        build(perKey(1), 10);
        borrow("a");
        Borrower waiter = borrower("a");
        pool.reconfigure(perKey(2).build());
        join(waiter.outcome);
        fill("b", "b", "c");

        pool.rotate("b");
        settle();
        assertThat(servers.openKeys()).containsExactly("a", "a", "c");
        pool.suspend();
        assertThat(servers.openKeys()).containsExactly("a", "a");
        fill("d");
        assertThat(servers.openKeys()).containsExactly("a", "a");
        pool.start();
        fill("d");
        assertThat(servers.openKeys()).containsExactly("a", "a", "d");
    }

    @Test
    void aListenerHearsOfAllKeysAndOfTheCloseOnce() {
        build(perKey(1), 1);
        fill("a");
        List<Object> heard = new CopyOnWriteArrayList<>();
        pool.addListener(new PoolListener() {
            @Override
            public void onReturn(long heldNanos) {
                heard.add("return");
            }

            @Override
            public void onRetire(RetireReason reason) {
                heard.add(reason);
            }

            @Override
            public void onClose() {
                heard.add("close");
            }
        });
        fill("a");
        fill("b");
        pool.close();

        assertThat(heard).containsExactly("return", RetireReason.EVICTED, "return", RetireReason.CLOSED, "close");
        assertThat(servers.adapters).hasValue(0);
        borrower("a").failure(CLOSED);
    }

    @Test
    void aDrainAbortsWhatIsStillHeld() {
        build(perKey(1), 2);
        Stream.of("a", "b").forEach(pool::borrow);
        pool.close(Duration.ZERO);

        assertThat(servers.open).isEmpty();
        assertThat(servers.adapters).hasValue(0);
    }

    @Test
    void anAdaptersOptionalMethodsAreCalled() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        KeyedConnectionFactory<String, String> adapters = key -> new ConnectionFactory<>() {
            @Override
            public String create() {
                return key;
            }

            @Override
            public boolean validate(String connection) {
                return true;
            }

            @Override
            public void close(String connection) {}

            @Override
            public void configure(PoolPolicy policy) {
                calls.add("configure");
            }

            @Override
            public void beforeBorrow(String connection) {
                calls.add("beforeBorrow");
            }

            @Override
            public void reset(String connection) {
                calls.add("reset");
            }
        };
        try (var keyed = KeyedConnectionPool.builder(adapters).build()) {
            assertThat(keyed.<Integer>callAsync("abc", String::length).get()).isEqualTo(3);
            keyed.run("abc", calls::add);
        }

        assertThat(calls).containsExactly("configure", "beforeBorrow", "reset", "beforeBorrow", "abc", "reset");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, 65_537})
    void anImpossibleTotalIsRefused(int total) {
        assertThatThrownBy(() -> KeyedConnectionPool.builder(servers).maximumTotal(total))
                .hasMessage("maximumTotal is " + total + ", but must be from 1 to 65536");
    }

    @Test
    void aSlowAdapterIsKeptForTheNextBorrowerAndNothingIsOpenedMeanwhile() {
        build(perKey(1).connectionTimeout(ms(100)), 1);
        fill("other");
        servers.hang("forKey a");
        Borrower hasty = borrower("a");
        advance(ms(100));
        hasty.failure(UNAVAILABLE);
        servers.heal();

        advance(ms(1_000));
        assertThat(servers.openKeys()).containsExactly("other");
        borrow("a");
        assertThat(servers.lookups).hasValue(2);
    }

    @Test
    void anAdapterThatRefusesAPolicyEndsOnlyItsKey() {
        build(perKey(1), 5);
        fill("a", "b", "c");
        servers.failing.add("configure b");

        assertThatThrownBy(() -> pool.reconfigure(perKey(3).build())).hasMessage("no");
        settle();
        assertThat(pool.stats("c").maximum()).isEqualTo(3);
        assertThat(servers.openKeys()).containsExactly("a", "c");
    }

    @Test
    void nothingIsOpenedForCallsThatWereCancelled() {
        build(perKey(1), 10);
        List<String> keys = IntStream.range(0, 5_000).mapToObj(i -> "key " + i).toList();
        servers.hang(keys.stream().map(key -> "forKey " + key).toArray(String[]::new));
        keys.forEach(key -> pool.callAsync(key, connection -> true).cancel(false));
        servers.heal();
        until("they are forgotten", () -> pool.keyCount() == 0);
        borrow("a");

        assertThat(servers.attempts).hasValue(1);
        assertThat(servers.lookups).as("those that had begun").hasValueLessThan(100);
    }

    @Test
    void callsToForKeyThatHangHoldUpOthersOnlyUntilTheyAreGivenUpOn() {
        build(perKey(1).connectionTimeout(ms(1_000)), 10);
        List<String> keys = IntStream.range(0, 74).mapToObj(i -> "key " + i).toList();
        servers.hang(keys.stream().map(key -> "forKey " + key).toArray(String[]::new));
        keys.forEach(this::borrower);
        Borrower blocked = borrower("a");
        advance(ms(1_000));
        assertThat(blocked.failure(UNAVAILABLE)).hasMessageContaining("behind 74 calls for other keys");

        keys.forEach(pool::remove);
        borrow("a");
        assertThat(pool.stats()).extracting("stuck", "writeOffs").containsExactly(74, 74L);
    }

    @Test
    void anAdapterThatHangsInItsCloseIsInterruptedAndHoldsUpNoOtherKey() throws Exception {
        var closing = new CountDownLatch(1);
        var interrupted = new CountDownLatch(1);
        class Hanging extends PlainAdapter implements AutoCloseable {

            @Override
            public void close() {
                if (closing.getCount() > 0) {
                    closing.countDown();
                    assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
                    interrupted.countDown();
                }
            }
        }
        var builder = KeyedConnectionPool.builder((String key) -> new Hanging())
                .policy(perKey(1).validationTimeout(Duration.ofMinutes(5)).build())
                .maximumTotal(1);
        try (var keyed = Parts.onTime(builder, time, time).build()) {
            keyed.run("a", connection -> {});
            keyed.run("b", connection -> {});
            closing.await();
            keyed.remove("b"); // It would wait for longer than the test may take.
            time.advance(Duration.ofMinutes(5), () -> {});
            interrupted.await();

            assertThat(keyed.stats().writeOffs()).isOne();
        }
    }

    @Test
    void aNewPolicyReachesNoAdapterThatHasBeenClosed() {
        pool = builder(perKey(1), 2).build();
        var done = new AtomicBoolean();
        var steering = spawn(() -> {
            while (!done.get()) {
                pool.reconfigure(perKey(1).build());
            }
        });
        for (int i = 0; i < 3_000; i++) {
            pool.run("key " + i, connection -> {});
        }
        done.set(true);
        join(steering);

        assertThat(servers.violations).isEmpty();
    }
}
