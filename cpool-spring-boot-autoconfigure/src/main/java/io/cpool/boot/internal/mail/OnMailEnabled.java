package io.cpool.boot.internal.mail;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** {@code cpool.mail.enabled}. Boot's property conditions compare text, and would take "yes" or a typo for false. */
public final class OnMailEnabled extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        boolean on = Binder.get(context.getEnvironment())
                .bind("cpool.mail.enabled", Boolean.class)
                .orElse(false);
        return new ConditionOutcome(on, "cpool.mail.enabled is " + on);
    }
}
