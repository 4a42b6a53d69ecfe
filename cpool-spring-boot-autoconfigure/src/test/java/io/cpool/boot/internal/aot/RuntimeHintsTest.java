package io.cpool.boot.internal.aot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;

import io.cpool.ConnectionInfo;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.internal.properties.JdbcProperties;
import io.cpool.boot.internal.properties.PolicyProperties;
import io.cpool.boot.internal.properties.PoolProperties;
import java.lang.reflect.Constructor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

class RuntimeHintsTest {

    /** The class that generates names has another name before Spring 7.1. */
    private static DefaultGenerationContext generationContext() throws ReflectiveOperationException {
        Constructor<?> constructor = Stream.of(DefaultGenerationContext.class.getConstructors())
                .filter(candidate -> candidate.getParameterCount() == 2)
                .findAny()
                .orElseThrow();
        Object names = constructor
                .getParameterTypes()[0]
                .getConstructor(ClassName.class)
                .newInstance(ClassName.get("example", "Application"));
        return (DefaultGenerationContext) constructor.newInstance(names, new InMemoryGeneratedFiles());
    }

    @Test
    void whatIsBoundShownOrLoadedByNameIsHinted() throws ReflectiveOperationException {
        var generation = generationContext();
        try (var context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(
                            "cpool.pools.db.jdbc.url=jdbc:h2:mem:",
                            "cpool.pools.db.jdbc.driver-class-name=org.h2.Driver")
                    .applyTo(context);
            context.register(CpoolAutoConfiguration.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }

        assertThat(generation.getRuntimeHints())
                .matches(reflection().onMethodInvocation(PolicyProperties.class, "setMaxUses"))
                .matches(reflection().onMethodInvocation(PoolProperties.class, "setJdbc"))
                .matches(reflection()
                        .onConstructorInvocation(JdbcProperties.class.getConstructors()[0]))
                .matches(reflection().onMethodInvocation(JdbcProperties.class, "url"))
                .matches(reflection().onMethodInvocation(PoolPolicy.class, "maxUses"))
                .matches(reflection().onMethodInvocation(PoolStats.class, "idle"))
                .matches(reflection().onMethodInvocation(PoolStats.class, "limitReason"))
                .matches(reflection().onMethodInvocation(PolicyProperties.class, "setSizing"))
                .matches(reflection().onMethodInvocation(ConnectionInfo.Holder.class, "held"))
                .matches(reflection().onConstructorInvocation(org.h2.Driver.class.getConstructor()));
        for (String type : CpoolRuntimeHints.DRIVER_TYPES) {
            assertThat(generation.getRuntimeHints())
                    .as(type)
                    .matches(reflection().onType(Class.forName(type)));
        }
    }
}
