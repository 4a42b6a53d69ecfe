package io.cpool.jdbc.internal.sql;

import java.util.Locale;
import java.util.Set;

/** A cursor over the words, quoted texts and symbols of SQL. It skips comments, and never fails on malformed text. */
public final class Tokens {
    /** Where databases differ in what hides text. */
    public enum Syntax {
        /** {@code 'it\'s'}, and on MySQL the same between double quotes. */
        BACKSLASH_ESCAPES,
        /** {@code E'it\'s'}. */
        ESCAPE_PREFIX,
        /** {@code q'[it's]'}. */
        Q_QUOTES,
        DOLLAR_QUOTES,
        BRACKETS,
        NESTED_COMMENTS,
        SLASH_COMMENTS,
        /** {@code #} starts one, {@code --} needs a blank, and one that starts with {@code !} is run. */
        MYSQL_COMMENTS
    }

    private static final int LONGEST_SHOWN = 200;

    private final String sql;
    private final Set<Syntax> syntax;
    private int start;
    private int end;
    private int previousStart;
    private int previousEnd;

    public Tokens(String sql, Set<Syntax> syntax) {
        this.sql = sql;
        this.syntax = syntax;
    }

    /** Moves to the next token. Returns false at a semicolon or the end of the text. */
    public boolean next() {
        previousStart = start;
        previousEnd = end;
        start = skipBlanks(end);
        end = start == sql.length() ? start : tokenEnd(start);
        return inStatement();
    }

    /** Moves on, but not past the end of this statement. */
    public boolean advance() {
        return inStatement() && next();
    }

    /** Moves past this word or symbol, if it is the current token. */
    public boolean skip(String token) {
        boolean found = is(token);
        if (found) {
            next();
        }
        return found;
    }

    /** Moves past the first such word or symbol. Returns false if the statement has none. */
    public boolean skipThrough(String token) {
        while (inStatement() && !is(token)) {
            next();
        }
        return skip(token);
    }

    public boolean inStatement() {
        return start < end && sql.charAt(start) != ';';
    }

    boolean hasMore() {
        return end < sql.length();
    }

    public boolean is(String token) {
        return end - start == token.length() && sql.regionMatches(true, start, token, 0, token.length());
    }

    /** Says whether this is an unquoted word from the set, which is in lower case. */
    public boolean isAny(Set<String> words) {
        return isWord() && words.contains(text());
    }

    public boolean isWord() {
        return start < end && isWordPart(sql.charAt(start)) && !isString();
    }

    /** Says whether this is a word or a quoted name. */
    public boolean isName() {
        char first = charAt(start);
        return isWord() || first == '"' || first == '`' || (first == '[' && has(Syntax.BRACKETS));
    }

    /** Says whether this is that name, which is in lower case, with or without quotes. */
    public boolean isName(String name) {
        return isName() && text().equals(name);
    }

    public boolean isString() {
        return charAt(start) == '\'' || (charAt(start) == '$' && end - start > 1 && startsDollarQuote(start));
    }

    public boolean isNumber() {
        return Character.isDigit(charAt(start));
    }

    /** Says whether the next token starts with these symbols. */
    public boolean followedBy(String symbols) {
        return sql.startsWith(symbols, skipBlanks(end));
    }

    /** Says whether the next token starts with this symbol, with no blank or comment before it. */
    public boolean touches(char symbol) {
        return charAt(end) == symbol;
    }

    /** Says whether this text stands right before this token, in any case. */
    public boolean follows(String text) {
        return sql.regionMatches(true, start - text.length(), text, 0, text.length());
    }

    /** Says whether this token comes after {@code ::}. */
    public boolean isCastType() {
        return sql.startsWith("::", previousEnd - 2);
    }

    /** Returns the token in lower case, without its outer quotes. Escapes in it stay as they are. */
    public String text() {
        boolean quoted = end - start > 1 && !isWordPart(sql.charAt(start));
        return (quoted ? sql.substring(start + 1, end - 1) : sql.substring(start, end)).toLowerCase(Locale.ROOT);
    }

    /** Reads a name with its qualifiers, as in {@code a.b}, and stays on its last part. */
    public String dottedName() {
        StringBuilder name = new StringBuilder(text());
        while (followedBy(".") && next() && next()) {
            name.append('.').append(text());
        }
        return name.toString();
    }

    /** Returns a second cursor at this token, to look ahead with. */
    public Tokens copy() {
        Tokens copy = new Tokens(sql, syntax);
        copy.start = start;
        copy.end = end;
        return copy;
    }

    /** Returns a second cursor at the token before this one. */
    public Tokens previous() {
        Tokens copy = new Tokens(sql, syntax);
        copy.start = previousStart;
        copy.end = previousEnd;
        return copy;
    }

    /** Returns the start of the whole text for a log, without comments, and with a {@code ?} for each constant. */
    public String masked() {
        StringBuilder text = new StringBuilder();
        for (Tokens each = new Tokens(sql, syntax); each.hasMore() && text.length() <= LONGEST_SHOWN; ) {
            each.next();
            boolean constant =
                    each.isString() || each.isNumber() || (charAt(each.start) == '"' && has(Syntax.MYSQL_COMMENTS));
            String token = sql.substring(each.start, each.end);
            text.append(each.start > each.previousEnd ? " " : "").append(constant ? "?" : token);
            if (token.contains("\\")) { // The borrower may have changed what that escapes, and so where a text ends.
                return text.toString().strip() + "...";
            }
        }
        return text.length() > LONGEST_SHOWN
                ? text.substring(0, LONGEST_SHOWN) + "..."
                : text.toString().strip();
    }

    private int tokenEnd(int from) {
        char first = sql.charAt(from);
        if (first == '\'' && has(Syntax.Q_QUOTES) && (hasPrefix(from, "q") || hasPrefix(from, "nq"))) {
            int pair = "[{(<".indexOf(charAt(from + 1));
            return after((pair < 0 ? charAt(from + 1) : "]})>".charAt(pair)) + "'", from + 2);
        } else if (first == '\'' || first == '"') {
            boolean escapes = has(Syntax.BACKSLASH_ESCAPES) || (has(Syntax.ESCAPE_PREFIX) && hasPrefix(from, "e"));
            int to = quoteEnd(from, first, escapes && (first == '\'' || has(Syntax.MYSQL_COMMENTS)));
            while (escapes && has(Syntax.ESCAPE_PREFIX) && charAt(skipBlanks(to)) == '\'') {
                to = quoteEnd(skipBlanks(to), '\'', true); // A text that goes on in the next line keeps its escapes.
            }
            return to;
        } else if (first == '`' || (first == '[' && has(Syntax.BRACKETS))) {
            return quoteEnd(from, first == '`' ? '`' : ']', false);
        } else if (first == '$' && startsDollarQuote(from)) {
            int body = sql.indexOf('$', from + 1) + 1;
            return after(sql.substring(from, body), body);
        }
        int at = from + 1;
        while (isWordPart(first) && isWordPart(charAt(at))) {
            at++;
        }
        return at;
    }

    private int quoteEnd(int from, char quote, boolean escapes) {
        int at = from + 1;
        while (at < sql.length() && (sql.charAt(at) != quote || charAt(at + 1) == quote)) {
            at += sql.charAt(at) == quote || (escapes && sql.charAt(at) == '\\') ? 2 : 1;
        }
        return Math.min(at + 1, sql.length());
    }

    private boolean startsDollarQuote(int from) {
        int at = from + 1;
        if (!has(Syntax.DOLLAR_QUOTES) || Character.isDigit(charAt(at))) {
            return false;
        }
        while (isWordPart(charAt(at)) && charAt(at) != '$') {
            at++;
        }
        return charAt(at) == '$';
    }

    private boolean hasPrefix(int quote, String prefix) {
        int from = quote - prefix.length();
        return sql.regionMatches(true, from, prefix, 0, prefix.length()) && !isWordPart(charAt(from - 1));
    }

    private int skipBlanks(int from) {
        boolean mysql = has(Syntax.MYSQL_COMMENTS);
        int at = from;
        while (at < sql.length()) {
            char c = sql.charAt(at);
            char second = charAt(at + 1);
            if (c <= ' ' || c == '\uFEFF' || Character.isSpaceChar(c)) {
                at++;
            } else if ((c == '-' && second == '-' && (!mysql || charAt(at + 2) <= ' '))
                    || (c == '#' && mysql)
                    || (c == '/' && second == '/' && has(Syntax.SLASH_COMMENTS))) {
                while (at < sql.length() && sql.charAt(at) != '\n' && (mysql || sql.charAt(at) != '\r')) {
                    at++;
                }
            } else if (c == '/' && second == '*') {
                at = commentEnd(at + 2);
            } else if (c == '*' && second == '/' && charAt(at + 2) != '*' && mysql) {
                at += 2; // The end of a comment that is run.
            } else {
                break;
            }
        }
        return at;
    }

    private int commentEnd(int from) {
        int at = from;
        if (has(Syntax.MYSQL_COMMENTS) && (charAt(at) == '!' || sql.startsWith("M!", at))) {
            at = after("!", at); // What follows the version number is run.
            while (Character.isDigit(charAt(at))) {
                at++;
            }
            return at;
        }
        for (int depth = 1; depth > 0 && at < sql.length(); ) {
            int step = sql.startsWith("*/", at) ? -1 : has(Syntax.NESTED_COMMENTS) && sql.startsWith("/*", at) ? 1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        }
        return at;
    }

    private int after(String text, int from) {
        int found = sql.indexOf(text, from);
        return found < 0 ? sql.length() : found + text.length();
    }

    private boolean has(Syntax feature) {
        return syntax.contains(feature);
    }

    private char charAt(int at) {
        return at >= 0 && at < sql.length() ? sql.charAt(at) : 0;
    }

    private static boolean isWordPart(char c) {
        return c == '_'
                || c == '$'
                || Character.isLetterOrDigit(c)
                || (c > 127 && c != '\uFEFF' && !Character.isSpaceChar(c));
    }
}
