package io.cpool.boot.internal.properties;

import org.jspecify.annotations.Nullable;

/** Stops start-up, with what is wrong and how to put it right. */
public final class CpoolConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public CpoolConfigurationException(String problem, String fix) {
        this(problem, fix, null);
    }

    public CpoolConfigurationException(String problem, String fix, @Nullable Throwable cause) {
        super(problem + " " + fix, cause);
        this.problem = problem;
        this.fix = fix;
    }

    String problem() {
        return problem;
    }

    String fix() {
        return fix;
    }
}
