package io.cpool.boot.internal.properties;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a {@link CpoolConfigurationException}, ahead of analyzers that match what wraps it or what it wraps. */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class CpoolFailureAnalyzer extends AbstractFailureAnalyzer<CpoolConfigurationException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, CpoolConfigurationException cause) {
        return new FailureAnalysis(cause.problem(), cause.fix(), cause);
    }
}
