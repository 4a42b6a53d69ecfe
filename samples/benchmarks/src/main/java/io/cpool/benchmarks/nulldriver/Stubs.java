package io.cpool.benchmarks.nulldriver;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import java.io.File;
import java.io.IOException;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.implementation.StubMethod;

/** A build step: completes {@link NullDriver}'s classes with JDBC's hundreds of other methods, returning zero or null. */
public final class Stubs {
    static final String SUFFIX = "Stub";

    private Stubs() {}

    /** Writes the classes to the folder given. */
    public static void main(String[] args) throws IOException {
        for (Class<?> partial : NullDriver.class.getDeclaredClasses()) {
            if (partial != NullDriver.Part.class) {
                new ByteBuddy(ClassFileVersion.JAVA_V17) // not that of the JDK that builds
                        .subclass(partial)
                        .name(partial.getName() + SUFFIX)
                        .method(isAbstract())
                        .intercept(StubMethod.INSTANCE)
                        .make()
                        .saveIn(new File(args[0]));
            }
        }
    }
}
