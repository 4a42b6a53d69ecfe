package io.cpool.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.cpool.ConnectionFactory;
import io.cpool.ConnectionPool;
import io.cpool.PoolPolicy;
import io.cpool.boot.testing.Fixtures;
import io.cpool.jdbc.CpoolDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Service;

/** Runs the examples of the README and the changelog. */
class ReadmeTest {

    @Component
    record Counter(@Value("${counter.port}") int port) implements ConnectionFactory<Socket> {
        @Override
        public Socket create() throws IOException {
            Socket socket = new Socket("localhost", port);
            socket.setSoTimeout(2_000);
            return socket;
        }

        @Override
        public boolean validate(Socket socket) throws IOException {
            return "+PONG".equals(ask(socket, "PING"));
        }

        @Override
        public void close(Socket socket) throws IOException {
            socket.close();
        }

        static String ask(Socket socket, String command) throws IOException {
            socket.getOutputStream().write((command + "\r\n").getBytes(StandardCharsets.UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                    .readLine();
        }
    }

    @Service
    record Visits(ConnectionPool<Socket> pool) {
        String count() throws IOException {
            return pool.call(socket -> Counter.ask(socket, "INCR visits"));
        }
    }

    static class WithoutTheStarter {
        @Bean
        DataSource dataSource(DataSourceProperties properties) {
            CpoolDataSource dataSource = properties
                    .initializeDataSourceBuilder()
                    .type(CpoolDataSource.class)
                    .build();
            dataSource.setPolicy(PoolPolicy.builder().maximumPoolSize(20).build());
            return dataSource;
        }
    }

    @Test
    void theAdapterIsPooledWithTheReadmesProperties() throws IOException {
        String readme = Files.readString(Path.of("../README.md"));
        int start = readme.indexOf("```yaml") + "```yaml".length();
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String yaml =
                    readme.substring(start, readme.indexOf("```", start)).replace("6379", "" + server.getLocalPort());
            var properties = new YamlPropertySourceLoader()
                    .load("README", new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8)))
                    .get(0);
            new Thread(() -> countOnOneConnection(server)).start();

            Fixtures.RUNNER
                    .withInitializer(context ->
                            context.getEnvironment().getPropertySources().addFirst(properties))
                    .withBean("counter", Counter.class)
                    .withBean(Visits.class)
                    .run(context -> {
                        Visits visits = context.getBean(Visits.class);
                        assertThat(visits.count()).isEqualTo(":1");
                        assertThat(visits.pool().check(Duration.ofSeconds(30))).succeedsWithin(Duration.ofSeconds(30));
                        assertThat(visits.count()).isEqualTo(":2");
                        assertThat(visits.pool().policy().maximumPoolSize()).isEqualTo(20);
                    });
        }
    }

    /** Answers as Redis does. */
    private static void countOnOneConnection(ServerSocket server) {
        try (Socket client = server.accept()) {
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8));
            int visits = 0;
            for (String command = in.readLine(); command != null; command = in.readLine()) {
                String reply = command.equals("PING") ? "+PONG" : ":" + ++visits;
                client.getOutputStream().write((reply + "\r\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theChangelogsDataSourceKeepsItsSizeWithoutTheStarter() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withUserConfiguration(WithoutTheStarter.class)
                .withPropertyValues("spring.datasource.url=jdbc:h2:mem:changelog")
                .run(context -> {
                    CpoolDataSource dataSource = context.getBean(CpoolDataSource.class);
                    dataSource.getConnection().close();
                    assertThat(dataSource.pool().stats().maximum()).isEqualTo(20);
                });
    }
}
