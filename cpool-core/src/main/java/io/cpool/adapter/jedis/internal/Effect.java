package io.cpool.adapter.jedis.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;

/** What a command leaves behind on its connection. */
enum Effect {
    NONE,
    SELECT,
    MULTI,
    END_MULTI,
    WATCH,
    UNWATCH,
    /** A change that only a new connection is free of. */
    LASTING,
    /** From here on, commands and replies no longer come in pairs. */
    OUT_OF_STEP,
    /** Its arguments decide. */
    VARIES;

    /** Spares Jedis's own commands the decoding of their names. */
    private static final Effect[] BY_ORDINAL = Arrays.stream(Protocol.Command.values())
            .map(command -> ofName(word(command.getRaw())))
            .toArray(Effect[]::new);

    /** Never returns {@link #VARIES}. */
    @SuppressWarnings("EnumOrdinal") // The table is built from the same enum at run time.
    static Effect of(CommandArguments command) {
        Effect effect = command.getCommand() instanceof Protocol.Command known
                ? BY_ORDINAL[known.ordinal()]
                : ofName(word(command.getCommand().getRaw()));
        return switch (effect) {
            case VARIES -> command.size() == 1 ? NONE : ofArguments(command);
            // The server refuses these with arguments, and what it then keeps depends on its version.
            case MULTI, END_MULTI, UNWATCH -> command.size() == 1 ? effect : LASTING;
            default -> effect;
        };
    }

    private static Effect ofName(String name) {
        return switch (name) {
            case "SELECT" -> SELECT;
            case "MULTI" -> MULTI;
            case "EXEC", "DISCARD" -> END_MULTI;
            case "WATCH" -> WATCH;
            case "UNWATCH" -> UNWATCH;
            case "AUTH", "RESET", "READONLY", "READWRITE", "ASKING", "HIMPORT" -> LASTING;
            case "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE" -> OUT_OF_STEP;
            case "MONITOR", "SYNC", "PSYNC", "REPLCONF", "QUIT" -> OUT_OF_STEP;
            case "CLIENT", "HELLO", "SCRIPT" -> VARIES;
            default -> NONE;
        };
    }

    private static Effect ofArguments(CommandArguments command) {
        Iterator<Rawable> words = command.iterator(); // Jedis 7 has no get(int).
        String name = word(words.next().getRaw());
        String first = word(words.next().getRaw());
        return switch (name) {
            case "SCRIPT" -> first.equals("DEBUG") ? OUT_OF_STEP : NONE;
            case "CLIENT" ->
                switch (first) {
                    case "ID", "INFO", "LIST", "GETNAME", "GETREDIR", "TRACKINGINFO", "HELP" -> NONE;
                    case "PAUSE", "UNPAUSE", "UNBLOCK" -> NONE;
                    case "REPLY" -> OUT_OF_STEP;
                    default -> LASTING;
                };
            default -> LASTING;
        };
    }

    private static String word(byte[] raw) {
        return new String(raw, StandardCharsets.US_ASCII).toUpperCase(Locale.ROOT);
    }
}
