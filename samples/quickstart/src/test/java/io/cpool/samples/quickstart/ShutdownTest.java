package io.cpool.samples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import tools.jackson.databind.json.JsonMapper;

class ShutdownTest {

    @Test
    void aRequestInFlightCanStillBorrow() throws Exception {
        var arrived = new CountDownLatch(1);
        var proceed = new CountDownLatch(1);
        var application = new SpringApplicationBuilder(QuickstartApplication.class)
                .initializers((GenericApplicationContext context) -> context.registerBean(
                        RouterFunction.class,
                        () -> RouterFunctions.route()
                                .GET("/slow", request -> {
                                    arrived.countDown();
                                    proceed.await();
                                    return sentAtOnce(context.getBean(NotesController.class)
                                            .add("last"));
                                })
                                .build()));
        try (var context = application.run("--server.port=0", "--cpool.pools.notes.jdbc.url=jdbc:h2:mem:closing")) {
            int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
            var response = new FutureTask<>(() -> new Http(port).get("/slow").body());
            new Thread(response).start();
            assertThat(arrived.await(1, TimeUnit.MINUTES)).isTrue();

            var closed = CompletableFuture.runAsync(context::close);
            await().until(() -> refuses(port));
            proceed.countDown();

            assertThat(response.get()).isEqualTo("[\"last\"]");
            closed.join();
        }
    }

    /** A graceful shutdown waits for the servlet, and may not wait for an answer that is still in its buffer. */
    private static ServerResponse sentAtOnce(Object value) {
        byte[] json = new JsonMapper().writeValueAsBytes(value);
        return ServerResponse.ok().contentLength(json.length).build((request, response) -> {
            response.getOutputStream().write(json);
            response.flushBuffer();
            return null;
        });
    }

    private static boolean refuses(int port) {
        try (var unused = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
