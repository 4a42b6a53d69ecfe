package io.cpool.internal.engine;

import io.cpool.ConnectionFactory;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.text.Secrets;
import io.cpool.internal.text.Texts;
import java.util.concurrent.TimeoutException;

/** A create that failed. Its cause and its description are safe to show. */
public record CreateFailure(Throwable cause, String text, boolean permanent, boolean outage) {

    public static CreateFailure timedOut(String what, long nanos) {
        String text = what + " after " + nanos / Clock.MILLISECOND + " ms";
        return new CreateFailure(new TimeoutException(text), text, false, true);
    }

    public static CreateFailure of(Throwable thrown, ConnectionFactory<?> adapter) {
        boolean permanent;
        boolean outage;
        try {
            permanent = adapter.isPermanent(thrown);
            outage = !permanent && adapter.isOutage(thrown);
        } catch (Throwable e) {
            permanent = false; // retrying slowly is the safe guess
            outage = false;
        }
        Throwable cause;
        try {
            cause = Secrets.BY_FORM.mask(thrown);
        } catch (Throwable e) {
            cause = new Exception(thrown.getClass().getName()); // it cannot even say what it is
        }
        return new CreateFailure(cause, Texts.describe(thrown), permanent, outage);
    }
}
