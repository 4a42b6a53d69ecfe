package io.cpool.samples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

class ShutdownTest {

    @Test
    void aRequestInFlightCanStillBorrow() throws Exception {
        var arrived = new CountDownLatch(1);
        var proceed = new CountDownLatch(1);
        // Not read from the response: the server may stop between a handler's end and the sending of its answer.
        var notes = new AtomicReference<List<String>>();
        var application = new SpringApplicationBuilder(QuickstartApplication.class)
                .initializers((GenericApplicationContext context) -> context.registerBean(
                        RouterFunction.class,
                        () -> RouterFunctions.route()
                                .GET("/slow", request -> {
                                    arrived.countDown();
                                    proceed.await();
                                    notes.set(context.getBean(NotesController.class)
                                            .add("last"));
                                    return ServerResponse.ok().build();
                                })
                                .build()));
        try (var context = application.run("--server.port=0", "--cpool.pools.notes.jdbc.url=jdbc:h2:mem:closing")) {
            int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
            new Thread(new FutureTask<>(() -> new Http(port).get("/slow"))).start();
            assertThat(arrived.await(1, TimeUnit.MINUTES)).isTrue();

            var closed = CompletableFuture.runAsync(context::close);
            await().until(() -> refuses(port));
            proceed.countDown();

            closed.join();
            assertThat(notes.get()).containsExactly("last");
        }
    }

    private static boolean refuses(int port) {
        try (var unused = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
