package io.cpool.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds credentials by their form, in one pass: {@code //user:secret@}, {@code thin:user/secret@}, {@code password=}. */
final class SecretScanner {
    /** A URL's parameter or a driver's property with such a name is taken for a secret. */
    static final Pattern SECRET_OPTION = Pattern.compile("(?i)pass|pwd|secret|token|credential|key(?![a-z])");

    /** In running text, {@code key=} and {@code bypass=} are none. */
    private static final Pattern SECRET_WORD =
            Pattern.compile("(?i)(pass(word|wd|phrase)\\d?|pwd|secret|token|(api|access|secret)_?key)$");

    private static final Pattern ORACLE = Pattern.compile("(?i)(thin|oci8?|kprb)$");
    private static final int LONGEST_NAME = 64;

    /** From the first character of a secret to the one after it. */
    record Span(int start, int end) {}

    private final String text;

    /** In a URL that stands alone, a blank ends nothing. */
    private final boolean isUrl;

    // Each is looked up once for a stretch of text, which keeps the pass linear.
    private int wordEnd;
    private int lastAtInWord;
    private int pathEnd;
    private int lastAtInPath;
    private int nextAt;

    private SecretScanner(String text, boolean isUrl) {
        this.text = text;
        this.isUrl = isUrl;
    }

    static List<Span> scan(String text, boolean isUrl) {
        SecretScanner scanner = new SecretScanner(text, isUrl);
        List<Span> spans = new ArrayList<>();
        for (int at = 0; at < text.length(); at++) {
            Span span = scanner.after(at);
            if (span.end > span.start) {
                spans.add(span);
                // What looked like user:secret@ may hold a password= that goes on past the @.
                at = text.charAt(at) == '=' ? span.end - 1 : at;
            }
        }
        return spans;
    }

    /** Returns the secret that this character introduces, or an empty span. */
    private Span after(int at) {
        char c = text.charAt(at);
        if (c == '=' && namesSecret(at)) {
            int start = at + 1;
            while (charAt(start) == ' ') {
                start++;
            }
            int end = valueEnd(start);
            return new Span(start, charAt(at - nameBefore(at).length() - 1) == ';' ? nextSemicolon(end) : end);
        } else if (c == '/' && charAt(at - 1) == '/' && charAt(at - 2) == ':') {
            lookAhead(at + 1);
            return new Span(at + 1, userInfoEnd(at + 1));
        } else if (c == ':' && ORACLE.matcher(nameBefore(at)).find()) {
            lookAhead(at + 1);
            return new Span(at + 1, charAt(at + 1) == '@' ? 0 : lastAtInWord);
        }
        return new Span(at, at);
    }

    private boolean namesSecret(int equals) {
        int end = equals;
        while (charAt(end - 1) == ' ' && equals - end < LONGEST_NAME) {
            end--;
        }
        String name = nameBefore(end);
        boolean option = isUrl || "?&;".indexOf(charAt(end - name.length() - 1)) >= 0;
        return (option ? SECRET_OPTION : SECRET_WORD).matcher(name).find();
    }

    private String nameBefore(int end) {
        int start = end;
        while (end - start < LONGEST_NAME
                && (Character.isLetterOrDigit(charAt(start - 1)) || charAt(start - 1) == '_')) {
            start--;
        }
        return text.substring(start, end);
    }

    /** A quote that is never closed hides the rest of the text. */
    private int valueEnd(int start) {
        int at = start;
        char first = charAt(at);
        if (first == '{' || first == '\'' || first == '"') {
            char close = first == '{' ? '}' : first;
            for (at++; at < text.length() && (charAt(at) != close || charAt(at + 1) == close); at++) {
                at += charAt(at) == close ? 1 : 0; // A doubled one stands for itself.
            }
        }
        while (at < text.length() && !endsWord(at) && charAt(at) != '&' && charAt(at) != ';') {
            at++;
        }
        return at;
    }

    /** Between semicolons a value may hold blanks. */
    private int nextSemicolon(int from) {
        int at = from;
        while (at < text.length() && charAt(at) != ';' && charAt(at) != '\n') {
            at++;
        }
        return charAt(at) == ';' ? at : from;
    }

    /** Tells {@code user:secret}, which may hold any character, from {@code host:port}. */
    private int userInfoEnd(int start) {
        int at = start;
        while (at < pathEnd && "/:@[(".indexOf(charAt(at)) < 0) {
            at++;
        }
        if (charAt(at) != ':') {
            return lastAtInPath;
        }
        int port = ++at;
        while (Character.isDigit(charAt(at))) {
            at++;
        }
        if (at == port && lastAtInWord < start) {
            return nextAtInLine(start); // The secret has a blank.
        }
        return at == port || "/?;,".indexOf(charAt(at)) < 0 ? lastAtInWord : lastAtInPath;
    }

    private int nextAtInLine(int from) {
        nextAt = Math.max(nextAt, from);
        while (nextAt < text.length() && charAt(nextAt) != '@' && charAt(nextAt) != '\n') {
            nextAt++;
        }
        return charAt(nextAt) == '@' ? nextAt : 0;
    }

    private void lookAhead(int from) {
        if (from >= wordEnd) {
            lastAtInWord = 0;
            for (wordEnd = from; wordEnd < text.length() && !endsWord(wordEnd); wordEnd++) {
                lastAtInWord = charAt(wordEnd) == '@' ? wordEnd : lastAtInWord;
            }
        }
        if (from >= pathEnd) {
            lastAtInPath = 0;
            boolean options = false; // Without an = after it, a ? or ; may be part of a secret.
            for (pathEnd = from; pathEnd < wordEnd && !(options && charAt(pathEnd) == '='); pathEnd++) {
                options |= charAt(pathEnd) == '?' || charAt(pathEnd) == ';';
                lastAtInPath = charAt(pathEnd) == '@' ? pathEnd : lastAtInPath;
            }
        }
    }

    private boolean endsWord(int at) {
        return !isUrl && Character.isWhitespace(text.charAt(at));
    }

    private char charAt(int at) {
        return at >= 0 && at < text.length() ? text.charAt(at) : 0;
    }
}
