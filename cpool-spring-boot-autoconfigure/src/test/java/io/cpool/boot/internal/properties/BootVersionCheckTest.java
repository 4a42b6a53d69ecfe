package io.cpool.boot.internal.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.mock.env.MockEnvironment;

class BootVersionCheckTest {
    private final MockEnvironment environment = new MockEnvironment();

    @Test
    void boot3IsRefusedUnlessTheStarterIsOff() {
        assertThatThrownBy(() -> BootVersionCheck.check("3.5.6", environment))
                .isInstanceOf(CpoolConfigurationException.class)
                .hasMessageContainingAll("3.5.6", "Spring Boot 4", "cpool-core");
        environment.setProperty("cpool.enabled", "false");
        assertThatCode(() -> BootVersionCheck.check("3.5.6", environment)).doesNotThrowAnyException();
    }

    @Test
    void laterVersionsPass() {
        for (String version : List.of("4.0.0-RC1", "10.1.0")) {
            assertThatCode(() -> BootVersionCheck.check(version, environment)).doesNotThrowAnyException();
        }
    }

    @Test
    void everyApplicationRunsIt() {
        assertThat(new SpringApplication().getInitializers()).hasAtLeastOneElementOfType(BootVersionCheck.class);
    }
}
