package io.cpool.boot.internal.properties;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** {@code cpool.enabled}. Boot's property conditions compare text, and would take "yes" or a typo for false. */
public final class OnCpoolEnabled extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        boolean off = Boolean.FALSE.equals(Binder.get(context.getEnvironment())
                .bind("cpool.enabled", Boolean.class)
                .orElse(true));
        return new ConditionOutcome(!off, "cpool.enabled is " + !off);
    }
}
