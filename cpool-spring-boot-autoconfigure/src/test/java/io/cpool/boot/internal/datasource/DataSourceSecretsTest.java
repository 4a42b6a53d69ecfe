package io.cpool.boot.internal.datasource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cpool.boot.CpoolAutoConfiguration;
import io.cpool.boot.CpoolDataSourceAutoConfiguration;
import io.cpool.boot.internal.actuate.CpoolEndpoint;
import io.cpool.boot.internal.registry.PoolRegistry;
import io.cpool.boot.testing.JdbcFixtures;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.health.DataSourceHealthContributorAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.metrics.DataSourcePoolMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Starts a real application, so that logs and failure reports are those that a user sees. */
@ExtendWith(OutputCaptureExtension.class)
class DataSourceSecretsTest {
    private static final String MARKER = "m4rkerPassw0rd";
    private static final String URL = "spring.datasource.url=";

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({
        CpoolAutoConfiguration.class,
        CpoolDataSourceAutoConfiguration.class,
        DataSourceAutoConfiguration.class,
        DataSourceHealthContributorAutoConfiguration.class,
        DataSourcePoolMetricsAutoConfiguration.class,
        MetricsAutoConfiguration.class,
        CompositeMeterRegistryAutoConfiguration.class,
        SimpleMetricsExportAutoConfiguration.class
    })
    static class Application {}

    /** Settings apart by spaces. HOST refuses connections, and H2 quotes the URL of a database that it cannot open. */
    static Stream<String> unreachable() {
        return Stream.of(
                URL + "jdbc:postgresql://HOST/db?user=a&password=SECRET&sslpassword=SECRET",
                URL + "jdbc:mariadb://HOST/db?user=a&password=SECRET",
                URL + "jdbc:mysql://a:SECRET@HOST/db",
                URL + "jdbc:mysql://(host=127.0.0.1,port=PORT,user=a,password=SECRET)/db",
                URL + "jdbc:h2:relative;USER=a;PASSWORD=SECRET",
                "spring.datasource.hikari.jdbc-url=jdbc:h2:relative;PASSWORD=SECRET",
                "cpool.pools.other.jdbc.url=jdbc:h2:relative;PASSWORD=SECRET",
                URL + "jdbc:postgresql://HOST/db spring.datasource.password=SECRET"
                        + " spring.datasource.hikari.password=SECRET"
                        + " spring.datasource.hikari.credentials=SECRET"
                        + " spring.datasource.hikari.data-source-properties.sslpassword=SECRET"
                        + " cpool.pools.data-source.jdbc.password=SECRET"
                        + " cpool.pools.data-source.jdbc.properties.password=SECRET"
                        + " cpool.pools.other.jdbc.url=jdbc:mariadb://HOST/db"
                        + " cpool.pools.other.jdbc.password=SECRET"
                        + " cpool.pools.other.jdbc.properties.keyStorePassword=SECRET");
    }

    static Stream<String> refused() {
        return Stream.concat(
                unreachable().map(settings -> settings + " cpool.fail-fast=true"),
                Stream.of(
                        URL + "jdbc:postgresql://a:SECRET@HOST/db",
                        URL + "jdbc:postgresql://127.0.0.1:port/db?password=SECRET",
                        URL + "jdbc:oracle:thin:a/SECRET@HOST/db spring.datasource.driver-class-name=org.h2.Driver",
                        URL
                                + "jdbc:sqlserver://HOST;password={SECRET} spring.datasource.driver-class-name=org.h2.Driver",
                        "spring.datasource.hikari.jdbc-url=postgres://a:SECRET@HOST/db",
                        "cpool.pools.data-source.jdbc.url=jdbc:mysql://a:SECRET@HOST/db",
                        "cpool.pools.data-source.jdbc.pasword=SECRET"));
    }

    private static ConfigurableApplicationContext start(String settings, Socket refusing) throws Exception {
        refusing.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        String all = String.join(
                " ",
                settings,
                JdbcFixtures.TYPE,
                "cpool.connection-timeout=50ms",
                "spring.main.banner-mode=off",
                "management.endpoints.web.exposure.include=cpool");
        return SpringApplication.run(
                Application.class,
                Stream.of(all.replace("HOST", "127.0.0.1:PORT")
                                .replace("PORT", Integer.toString(refusing.getLocalPort()))
                                .replace("SECRET", MARKER)
                                .split(" "))
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new));
    }

    @ParameterizedTest
    @MethodSource("unreachable")
    void aRunningApplicationShowsNoPassword(String settings, CapturedOutput output) throws Exception {
        List<Object> shown = new ArrayList<>();
        try (var refusing = new Socket();
                var context = start(settings, refusing)) {
            shown.add(JdbcFixtures.health(context));
            for (DataSource source : context.getBeansOfType(DataSource.class).values()) {
                shown.add(source);
                Throwable failure = catchThrowable(() -> source.getConnection().close());
                shown.add(failure == null ? "connected" : Throwables.getStackTrace(failure));
            }
            CpoolEndpoint endpoint = context.getBean(CpoolEndpoint.class);
            shown.add(endpoint.pools());
            context.getBean(PoolRegistry.class).all().forEach(managed -> shown.add(endpoint.pool(managed.name())));
            context.getBean(MeterRegistry.class).forEachMeter(meter -> shown.add(meter.getId()));
        }

        assertThat(shown.toString())
                .contains("DOWN", "java.sql.SQL", "jdbc.connections.max")
                .doesNotContainIgnoringCase(MARKER);
        assertThat(output.getAll()).doesNotContainIgnoringCase(MARKER);
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aFailedStartShowsNoPassword(String settings, CapturedOutput output) throws Exception {
        try (var refusing = new Socket()) {
            Throwable failure = catchThrowable(() -> start(settings, refusing).close());

            assertThat(Throwables.getStackTrace(failure)).doesNotContainIgnoringCase(MARKER);
            assertThat(output.getAll()).contains("APPLICATION FAILED TO START").doesNotContainIgnoringCase(MARKER);
        }
    }
}
