package io.cpool.jdbc.internal.sql;

import org.jspecify.annotations.Nullable;

/** Remembers what statements do, since applications repeat them. */
public final class EffectsCache {
    private static final int LONGEST_REMEMBERED = 4_096;

    /** Race: an entry is immutable, and losing one only costs reading again. */
    private static final @Nullable Entry[] ENTRIES = new Entry[1024];

    private record Entry(String sql, Grammar grammar, Effects effects) {}

    private EffectsCache() {}

    public static Effects of(@Nullable String sql, Grammar grammar) {
        if (sql == null) {
            return Effects.NONE;
        }
        if (sql.length() > LONGEST_REMEMBERED) {
            return grammar.read(sql);
        }
        int place = sql.hashCode() & (ENTRIES.length - 1);
        Entry entry = ENTRIES[place];
        if (entry == null || entry.grammar() != grammar || !entry.sql().equals(sql)) {
            entry = new Entry(sql, grammar, grammar.read(sql));
            ENTRIES[place] = entry;
        }
        return entry.effects();
    }
}
