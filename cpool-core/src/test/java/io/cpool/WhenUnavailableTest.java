package io.cpool;

import static io.cpool.FakeAdapter.fail;
import static io.cpool.PoolException.Reason.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** With {@code FAIL}, a borrower waits for nothing that the pool knows to be hopeless. */
class WhenUnavailableTest extends PoolFixture {
    private void buildFailing(int maximum) {
        build(size(maximum).whenUnavailable(WhenUnavailable.FAIL));
    }

    @Test
    void borrowersFailAtOnceAndThePoolHealsWithoutThem() {
        buildFailing(2);
        adapter.onCreate = fail(new IOException("refused"));
        for (int i = 0; i < 5; i++) {
            assertThat(borrower().failure(UNAVAILABLE))
                    .hasMessageContaining("after 0 ms")
                    .hasRootCauseMessage("refused");
        }
        assertThat(adapter.attempts).hasValue(1);
        advance(seconds(3));
        assertThat(adapter.attempts).hasValueBetween(9, 13);

        adapter.heal();
        advance(ms(340));
        assertThat(open()).containsExactly(1);
        assertThat(cycle()).isEqualTo(1);
    }

    @Test
    void aConnectThatHangsCountsOnceThePoolKnowsHowLongOneTakes() {
        buildFailing(4);
        drop(borrow());
        adapter.onCreate = adapter::hang;
        var first = borrower();
        advance(ms(1250));

        assertThat(first.failure(UNAVAILABLE)).hasMessageContaining("has not answered");
        borrower().failure(UNAVAILABLE);
    }

    @Test
    void aSlowFirstConnectIsWaitedFor() {
        buildFailing(1);
        adapter.onCreate = adapter::hang;
        var first = borrower();
        advance(seconds(5));
        adapter.heal();

        assertThat(first.number()).isEqualTo(1);
    }

    @Test
    void aServerThatAllowsNoMoreConnectionsStillServesWaiters() {
        buildFailing(3);
        var entry = borrow();
        adapter.onCreate = fail(new IOException("too many clients"));
        var waiter = borrower();
        advance(seconds(2));
        release(entry);

        assertThat(waiter.number()).isEqualTo(1);
    }

    @Test
    void aRefusedLoginIsNotRepeatedInTheBackground() {
        buildFailing(2);
        adapter.onCreate = fail(new FakeAdapter.WrongPassword());
        borrower().failure(UNAVAILABLE);
        advance(minutes(1));

        assertThat(adapter.attempts).hasValue(1);
    }
}
