package io.cpool.internal.concurrent;

/**
 * Makes a thread that is about to overflow its stack do so before it takes a lock. Later, the error could leave the
 * pool's state half changed, or a lock held for good: the JDK's own locks throw it just after they are acquired.
 */
public final class StackRoom {
    /** With the frames below, at least 8 KB, also when compiled. The pool's deepest call takes about half that. */
    private static final int DEPTH = 64;

    private StackRoom() {}

    public static void require() {
        if (descend(DEPTH, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) == 0) {
            throw new AssertionError(); // Never. Using the result keeps the compiler from dropping the calls.
        }
    }

    /** Each argument is needed after the call, and so takes room in the frame. */
    private static long descend(
            int depth, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l) {
        return depth == 0
                ? 1
                : 1
                        | (((((((((((descend(depth - 1, b, c, d, e, f, g, h, i, j, k, l, a) ^ a) + b) ^ c) + d) ^ e)
                                                                                + f)
                                                                        ^ g)
                                                                + h)
                                                        ^ i)
                                                + j)
                                        ^ k)
                                + l;
    }
}
