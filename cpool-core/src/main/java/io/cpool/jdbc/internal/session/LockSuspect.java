package io.cpool.jdbc.internal.session;

import io.cpool.internal.text.Frames;
import io.cpool.jdbc.internal.sql.Tokens;

/** A statement that may have taken a session lock, and the place in the application that ran it. */
record LockSuspect(Tokens statement, String caller) {
    static LockSuspect calledNow(Tokens statement) {
        String caller = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> Frames.isApplication(frame.getClassName()))
                        .findFirst()
                        .map(Object::toString)
                        .orElse("a framework"));
        return new LockSuspect(statement, caller);
    }
}
