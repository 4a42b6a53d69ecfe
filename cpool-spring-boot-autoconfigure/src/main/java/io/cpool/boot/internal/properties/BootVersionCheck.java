package io.cpool.boot.internal.properties;

import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/**
 * Stops start-up on Spring Boot 3 and older, where the pools would run and their health be missing without a word. It is
 * an initializer, to come before any class that needs Boot 4 is loaded.
 */
public final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        check(String.valueOf(SpringBootVersion.getVersion()), context.getEnvironment());
    }

    static void check(String version, Environment environment) {
        if (version.matches("[1-3]\\..*")
                && Binder.get(environment).bind("cpool.enabled", Boolean.class).orElseGet(() -> true)) {
            throw new CpoolConfigurationException(
                    "cpool's starter needs Spring Boot 4, but this application runs on %s, where the pools would have no health checks."
                            .formatted(version),
                    "Upgrade to Spring Boot 4, or depend on cpool-core in place of the starter and build the pools in code. Then nothing"
                            + " reads cpool.* or spring.datasource.hikari.*, so copy each setting, such as the pool size, to a PoolPolicy.");
        }
    }
}
