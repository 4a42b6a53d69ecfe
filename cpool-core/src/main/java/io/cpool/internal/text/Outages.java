package io.cpool.internal.text;

import java.io.EOFException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Tells, for any client library, a server that is away from one that may have refused a login. */
public final class Outages {
    private static final int MOST_EXCEPTIONS = 32;

    private static final Pattern LOGIN = Pattern.compile("(?i)passw|auth|log ?in|credential|denied");
    private static final Pattern AWAY = Pattern.compile("(?i)refus|timed? ?out|starting|loading|recovery|shutting down"
            + "|too many|try again|unavailable|not available|unreachable|end of stream");

    private Outages() {}

    public static boolean looksLikeOne(Throwable failure) {
        List<Throwable> all = new ArrayList<>(List.of(failure));
        for (int i = 0; i < all.size() && all.size() < MOST_EXCEPTIONS; i++) {
            Throwable cause = all.get(i).getCause();
            all.addAll(cause == null ? List.of() : List.of(cause));
            all.addAll(List.of(all.get(i).getSuppressed()));
        }
        return all.stream().anyMatch(Outages::isOfTheNetwork) || (anySays(all, AWAY) && !anySays(all, LOGIN));
    }

    private static boolean isOfTheNetwork(Throwable failure) {
        return failure instanceof SocketException
                || failure instanceof InterruptedIOException
                || failure instanceof UnknownHostException
                || failure instanceof EOFException
                || failure instanceof ClosedChannelException
                || failure instanceof TimeoutException;
    }

    private static boolean anySays(List<Throwable> all, Pattern words) {
        return all.stream()
                .anyMatch(
                        each -> words.matcher(String.valueOf(each.getMessage())).find());
    }
}
