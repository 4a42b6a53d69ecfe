package io.cpool;

import io.cpool.internal.text.Secrets;
import java.util.regex.Pattern;

/** A create that failed. Its cause and its description are safe to show. */
record Failure(Throwable cause, String text, boolean permanent) {
    /** Some drivers put a whole stack trace in the text. */
    private static final int LONGEST_TEXT = 500;

    /** The look-behind starts it only at the first of a run of blanks, which keeps it linear. */
    private static final Pattern LINE_BREAK = Pattern.compile("(?<! ) *+[\\p{Cntrl}\\v][\\s\\p{Cntrl}\\v]*+");

    static Failure of(Throwable thrown, ConnectionFactory<?> adapter) {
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
        return new Failure(cause, describe(thrown), permanent);
    }

    /** An adapter's exception on one line. Clients like to quote their URL, so credentials in it are masked. */
    static String describe(Throwable thrown) {
        try {
            String text = oneLine(Secrets.BY_FORM.mask(thrown.toString()));
            return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + "...";
        } catch (Throwable e) {
            return thrown.getClass().getName();
        }
    }

    static String oneLine(String text) {
        return LINE_BREAK.matcher(text).replaceAll(" ");
    }
}
