package io.cpool.internal.text;

import java.util.regex.Pattern;

/** Makes text that came from outside safe for a log line or a message. */
public final class Texts {
    /** Some drivers put a whole stack trace in the text. */
    private static final int LONGEST = 500;

    /** The look-behind starts it only at the first of a run of blanks, which keeps it linear. */
    private static final Pattern LINE_BREAK = Pattern.compile("(?<! ) *+[\\p{Cntrl}\\v][\\s\\p{Cntrl}\\v]*+");

    private Texts() {}

    /** An adapter's exception on one line. Clients like to quote their URL, so credentials in it are masked. */
    public static String describe(Throwable thrown) {
        try {
            return forLog(thrown.toString());
        } catch (Throwable e) {
            return thrown.getClass().getName();
        }
    }

    public static String nameOf(Thread thread) {
        return thread.getName().isEmpty() ? "#" + thread.getId() : oneLine(thread.getName());
    }

    public static String oneLine(String text) {
        return LINE_BREAK.matcher(text).replaceAll(" ");
    }

    /** A key on one line, with its secrets masked. */
    public static String describeKey(Object key) {
        return forLog(String.valueOf(key.toString()));
    }

    public static String forLog(String foreign) {
        String text = oneLine(Secrets.BY_FORM.mask(foreign));
        return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
    }

    public static String requirePoolName(String name) {
        if (name.isBlank() || !oneLine(name).equals(name)) {
            throw new IllegalArgumentException(
                    "name is '" + oneLine(name) + "', but must not be blank or hold control characters");
        }
        return name;
    }
}
