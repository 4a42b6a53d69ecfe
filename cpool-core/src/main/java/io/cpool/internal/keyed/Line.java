package io.cpool.internal.keyed;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that want another connection, with those first that have the fewest. A connect may never be answered, so those
 * in flight may hold only a share of the total, and a key is passed over while its share is used up. It is a part of {@link SharedTotal}.
 */
final class Line<K> {
    /** How likely a connect is to hang. Each kind, with those after it, may hold a quarter less of the total. */
    enum Risk {
        /** The only connect of a key whose last one was answered. */
        LOW,
        /** A key's first, or one beside another. */
        UNKNOWN,
        /** The key's last one hung. */
        HIGH
    }

    /** A key's wish for one more connection. It has held so many, and a borrower has waited for it since that time. */
    record Claim<K>(K key, Risk risk, int held, long since, long serial) {}

    private static final int RISKS = Risk.values().length;

    private final Comparator<Claim<K>> order = Comparator.<Claim<K>>comparingInt(Claim::held)
            .thenComparingLong(Claim::since)
            .thenComparingLong(Claim::serial);
    private final List<NavigableSet<Claim<K>>> claims = Stream.<NavigableSet<Claim<K>>>generate(
                    () -> new TreeSet<>(order))
            .limit(RISKS)
            .toList();
    private final int[] connecting = new int[RISKS];
    private final int total;
    private int size;

    Line(int total) {
        this.total = total;
    }

    void add(Claim<K> claim) {
        size += claims.get(index(claim.risk)).add(claim) ? 1 : 0;
    }

    void remove(Claim<K> claim) {
        size -= claims.get(index(claim.risk)).remove(claim) ? 1 : 0;
    }

    boolean isEmpty() {
        return size == 0;
    }

    void countConnects(Risk risk, int change) {
        connecting[index(risk)] += change;
    }

    boolean hasShareFor(Risk risk) {
        return hasShareFor(risk, connecting);
    }

    private boolean hasShareFor(Risk risk, int[] inFlight) {
        int sum = 0;
        for (int i = RISKS - 1; i >= 0; i--) {
            sum += inFlight[i];
            int quarters = RISKS - i;
            // In a small total, a few keys must not be enough to keep all others from connecting.
            if (i <= index(risk) && sum >= Math.max(total * quarters / 4, 2 * quarters)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a claim that is not in the line would be served first. */
    boolean wouldBeFirst(Claim<K> claim) {
        Claim<K> first = after(0, false);
        return hasShareFor(claim.risk) && (first == null || order.compare(claim, first) < 0);
    }

    /** Returns the claim that is served once so many others have been, or null. With no room, that is by a move. */
    @Nullable
    Claim<K> after(int others, boolean noRoom) {
        if (size <= others) {
            return null;
        }
        List<Claim<K>> heads = new ArrayList<>();
        claims.forEach(kind -> kind.stream().limit(others + 1L).forEach(heads::add));
        heads.sort(order);
        int[] inFlight = connecting.clone();
        int served = 0;
        for (Claim<K> claim : heads) {
            // However small the total, connects that may hang do not take the last place of the keys that are served.
            int risky = inFlight[index(Risk.UNKNOWN)] + inFlight[index(Risk.HIGH)];
            boolean takesTheLast = noRoom && claim.risk != Risk.LOW && risky > 0 && risky == total - 1;
            if (hasShareFor(claim.risk, inFlight) && !takesTheLast) {
                if (served++ == others) {
                    return claim;
                }
                inFlight[index(claim.risk)]++;
            }
        }
        return null;
    }

    @SuppressWarnings("EnumOrdinal") // The kinds are in order of risk.
    private static int index(Risk risk) {
        return risk.ordinal();
    }
}
