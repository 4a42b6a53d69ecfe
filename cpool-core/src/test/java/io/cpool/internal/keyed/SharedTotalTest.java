package io.cpool.internal.keyed;

import static io.cpool.PoolException.Reason.EXHAUSTED;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static io.cpool.fixture.Threads.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.WhenUnavailable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How keys share the total, in health and in an outage. */
class SharedTotalTest extends KeyedFixture {

    @Test
    void eachKeyHasThePolicysCeiling() {
        build(perKey(2), 10);
        Borrower first = borrow("a");
        borrow("a");
        Borrower third = borrower("a");
        borrow("b");
        assertThat(third.waits()).isTrue();

        first.release();
        assertThat(third.holds()).isTrue();
        assertThat(servers.openKeys()).containsExactly("a", "a", "b");
    }

    @Test
    void workThatResumesGoesAheadOfItsKeysNewBorrowers() {
        build(perKey(1), 2);
        Borrower holder = borrow("a");
        Borrower earlier = borrower("a");
        Borrower resuming = borrower("a", true);

        holder.release();

        assertThat(resuming.holds()).isTrue();
        assertThat(earlier.waits()).isTrue();
    }

    @Test
    void theLeastRecentlyUsedIdleConnectionMakesRoom() {
        build(perKey(2), 3);
        fill("a", "b", "c");
        fill("a");
        borrow("d");
        assertThat(servers.openKeys()).containsExactly("a", "c", "d");
        borrow("d");

        assertThat(servers.openKeys()).containsExactly("a", "d", "d");
    }

    @Test
    void aPlaceIsNotFreeUntilItsCloseHasEnded() {
        build(perKey(1), 1);
        fill("a");
        servers.hang("close a");
        Borrower waiter = borrower("b");
        advance(ms(900));
        assertThat(waiter.waits()).isTrue();

        servers.heal();
        join(waiter.outcome);
        assertThat(servers.peak).hasValue(1);
    }

    @Test
    void withNoneIdleAKeyThatHasNoneGetsTheNextReturn() {
        build(perKey(2), 2);
        Borrower first = borrow("hot");
        Borrower second = borrow("hot");
        List<Borrower> queue =
                Stream.of("hot", "cold", "colder").map(this::borrower).toList();

        first.release();
        for (int next : new int[] {1, 2, 0}) {
            assertThat(queue.stream().filter(Borrower::holds)).containsExactly(queue.get(next));
            queue.get(next).release();
        }
        assertThat(second.holds()).isTrue();
    }

    @Test
    void keysWithEqualSharesKeepThemWhoeverHasWaitedLonger() {
        build(perKey(2), 2);
        borrow("a");
        Borrower holder = borrow("b");
        Borrower earlier = borrower("a");
        Borrower later = borrower("b");
        holder.release();

        assertThat(later.holds()).isTrue();
        assertThat(earlier.waits()).isTrue();
    }

    @Test
    void aHotKeyCannotTakeItsConnectionBackWhileAnotherKeyWaits() {
        build(perKey(1), 1);
        Borrower hot = borrow("hot");
        Borrower cold = borrower("cold");
        servers.hang("close hot");
        hot.release();
        Borrower again = borrower("hot");
        servers.heal();
        join(cold.outcome);

        assertThat(again.waits()).isTrue();
    }

    @Test
    void onlyAsManyAreEvictedAsAreNeeded() {
        build(perKey(4), 4);
        List<Borrower> holders = Stream.generate(() -> borrow("a")).limit(4).toList();
        servers.hang("close a");
        borrower("b");
        holders.forEach(Borrower::release);

        assertThat(pool.stats("a").idle()).isEqualTo(3);
    }

    @Test
    void aWaitForAPlaceEndsByItsDeadlineAndSaysWhy() {
        build(perKey(1).connectionTimeout(ms(500)), 1);
        borrow("a");
        Borrower waiter = borrower("b");
        advance(ms(500));

        assertThat(waiter.failure(EXHAUSTED)).hasMessageContaining("'keys[b]'").hasMessageContaining("maximumTotal");
        assertThat(pool.stats().timeouts()).isOne();
        assertThat(pool.keyCount()).isOne();
    }

    @Test
    void warmthTakesNoPlaceFromAnybody() {
        build(perKey(3).minimumIdle(3), 4);
        fill("a");
        fill("b");
        advance(Duration.ofMinutes(1));

        assertThat(servers.openKeys()).containsExactly("a", "a", "a", "b");
        assertThat(servers.attempts).hasValue(4);
    }

    @Test
    void aKeyThatNeverAnswersHoldsOnePlace() {
        build(perKey(4).connectionTimeout(Duration.ofMinutes(1)), 4);
        servers.hang("create x", "create y", "create z");
        Stream.of("x", "y", "z", "x", "y", "z", "x", "y", "z").forEach(this::borrower);
        for (int i = 0; i < 25; i++) {
            advance(ms(1000));
            assertThat(Stream.of("x", "y", "z")).allMatch(key -> pool.stats(key).opening() <= 1);
            borrow("healthy").release();
        }
    }

    @Test
    void aWaveOfConnectsThatHangsKeepsItsPlacesUntilItsLimit() {
        build(perKey(5), 5);
        borrow("a");
        servers.hang("create a");
        Collections.nCopies(4, "a").forEach(this::borrower);
        advance(ms(9_900));
        assertThat(pool.stats("a")).extracting("opening", "writeOffs").containsExactly(4, 0L);
        advance(ms(1_000));

        assertThat(pool.stats("a").opening()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCloseThatHangsCostsNoDeadline(boolean anotherIsIdle) {
        build(perKey(1), 2);
        fill("silent");
        Borrower other = borrow("other");
        if (anotherIsIdle) {
            other.release();
        }
        servers.hang("close silent");
        Borrower waiter = borrower("c");
        advance(ms(anotherIsIdle ? 250 : 5000));

        assertThat(waiter.holds()).isTrue();
        assertThat(pool.stats().writeOffs()).isEqualTo(anotherIsIdle ? 0 : 1);
    }

    @Test
    void aKeyThatCannotConnectIsListedAndCostsOthersOneConnection() {
        build(perKey(2).connectionTimeout(ms(3000)), 3);
        fill("a", "b", "c");
        servers.failing.add("create down");
        Borrower waiter = borrower("down");
        advance(ms(3000));

        assertThat(waiter.failure(UNAVAILABLE)).hasRootCauseMessage("create down failed");
        assertThat(servers.openKeys()).containsExactly("b", "c");
        assertThat(pool.failures())
                .containsOnlyKeys("down")
                .extractingByKey("down")
                .asString()
                .contains("create down failed");

        servers.heal();
        advance(ms(400));
        fill("down");
        assertThat(pool.failures()).isEmpty();
    }

    @Test
    void aRefusedLoginIsTriedOnceASecondAlthoughItsKeyHasNothing() {
        build(perKey(2), 3);
        servers.failing.add("create locked");
        for (int i = 0; i < 20; i++) {
            borrower("locked").failure(UNAVAILABLE);
        }
        assertThat(servers.attempts).hasValue(1);

        advance(Duration.ofSeconds(30));
        assertThat(pool.keyCount()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"down", "locked"})
    void aKeyThatFailsFastRecoversWhileOthersHoldTheTotal(String key) {
        build(perKey(1).whenUnavailable(WhenUnavailable.FAIL), 2);
        servers.failing.add("create " + key);
        borrower(key).failure(UNAVAILABLE);
        fill("a", "b");
        servers.heal();
        advance(ms(1400));
        borrower(key); // It may be refused, but then has a place made.
        advance(ms(400));

        assertThat(servers.openKeys()).contains(key);
        assertThat(pool.failures()).isEmpty();
    }

    @Test
    void aConnectionThatOpensAfterItsPlaceWentToAnotherKeyIsClosed() {
        build(perKey(4), 4);
        borrow("slow");
        servers.hang("create slow");
        Stream.of("slow", "slow", "slow").map(this::borrower).toList().forEach(Borrower::interrupt);
        advance(ms(10_100));
        borrow("a");
        borrow("b");
        servers.heal();
        settle();

        assertThat(servers.openKeys()).containsExactly("a", "b", "slow", "slow");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSilentKeyThatNobodyWantsStopsTrying(boolean warm) {
        build(
                perKey(1)
                        .connectionTimeout(ms(100))
                        .minimumIdle(warm ? 1 : 0)
                        .whenUnavailable(warm ? WhenUnavailable.WAIT : WhenUnavailable.FAIL),
                2);
        servers.hang("create silent");
        borrower("silent");
        advance(Duration.ofMinutes(2));

        assertThat(servers.attempts).as("one for each createTimeout, for 30 s").hasValueBetween(3, 4);
        assertThat(pool.stats().opening()).isZero();
    }

    @Test
    void aKeyThatClosesSlowlyIsNotAskedForRoomAgain() {
        build(perKey(3), 4);
        fill("silent", "silent", "silent", "healthy");
        servers.hang("close silent");
        Borrower waiter = borrower("new");
        advance(ms(250));

        assertThat(waiter.holds()).isTrue();
    }
}
