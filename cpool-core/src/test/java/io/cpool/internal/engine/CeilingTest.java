package io.cpool.internal.engine;

import static io.cpool.internal.engine.Ceiling.Place.OPENING_OR_CLOSING;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CeilingTest {
    private final Ceiling ceiling = new Ceiling(3);

    @Test
    void countsThePlacesOfAllWhoShareIt() {
        var ours = new SlotTable<String>(ceiling);
        var theirs = new SlotTable<String>(ceiling);
        var slot = new Slot<>(1, "theirs", 0, 0);
        ours.add(new Slot<>(1, "ours", 0, 0));
        theirs.add(slot);
        ceiling.take(OPENING_OR_CLOSING);
        assertThat(ceiling.room()).isZero();
        assertThat(ceiling.isReached()).isFalse();

        theirs.remove(slot);
        assertThat(ceiling.room()).isOne();
    }

    @Test
    void movesWithoutANewPolicy() {
        var table = new SlotTable<String>(ceiling);
        table.add(new Slot<>(1, "one", 0, 0));
        table.add(new Slot<>(2, "two", 0, 0));

        ceiling.moveTo(1);
        assertThat(ceiling.isExceeded()).isTrue();
        assertThat(ceiling.room()).isEqualTo(-1);
        ceiling.moveTo(5);
        assertThat(ceiling.isExceeded()).isFalse();
        assertThat(ceiling.room()).isEqualTo(3);
    }
}
