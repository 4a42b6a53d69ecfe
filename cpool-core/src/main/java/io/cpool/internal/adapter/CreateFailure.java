package io.cpool.internal.adapter;

import io.cpool.ConnectionFactory;
import io.cpool.internal.text.Secrets;
import io.cpool.internal.text.Texts;

/** A create that failed. Its cause and its description are safe to show. */
public record CreateFailure(Throwable cause, String text, boolean permanent) {

    public static CreateFailure of(Throwable thrown, ConnectionFactory<?> adapter) {
        boolean permanent;
        try {
            permanent = adapter.isPermanent(thrown);
        } catch (Throwable e) {
            permanent = false; // retrying is the safe guess
        }
        Throwable cause;
        try {
            cause = Secrets.BY_FORM.mask(thrown);
        } catch (Throwable e) {
            cause = new Exception(thrown.getClass().getName()); // it cannot even say what it is
        }
        return new CreateFailure(cause, Texts.describe(thrown), permanent);
    }
}
