package io.cpool.jdbc.internal.session;

import io.cpool.jdbc.internal.sql.Tokens;
import java.util.regex.Pattern;

/** A statement that may have taken a session lock, and the place in the application that ran it. */
record LockSuspect(Tokens statement, String caller) {
    private static final Pattern PLUMBING = Pattern.compile(
            "(io\\.cpool\\.jdbc\\.internal|javax?|jakarta|jdk|(com\\.)?sun|kotlinx?|com\\.p6spy|net\\.ttddyy"
                    + "|io\\.opentelemetry|org\\.(springframework|hibernate|jooq|jdbi|mybatis|apache\\.ibatis))\\."
                    + "|.*\\$\\$SpringCGLIB");

    static LockSuspect calledNow(Tokens statement) {
        String caller = StackWalker.getInstance()
                .walk(frames -> frames.filter(
                                frame -> !PLUMBING.matcher(frame.getClassName()).lookingAt())
                        .findFirst()
                        .map(Object::toString)
                        .orElse("a framework"));
        return new LockSuspect(statement, caller);
    }
}
