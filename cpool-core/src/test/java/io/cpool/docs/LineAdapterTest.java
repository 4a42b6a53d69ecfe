package io.cpool.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.ConnectionPool;
import io.cpool.PoolEntry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's own adapter, against a server that echoes each line. */
@SuppressWarnings("FutureReturnValueIgnored") // The server's tasks end when their sockets close.
class LineAdapterTest {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private ServerSocket server;
    private ConnectionPool<LineClient> pool;

    @BeforeEach
    void start() throws IOException {
        server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        threads.submit(() -> {
            while (true) {
                Socket socket = server.accept();
                threads.submit(() -> serve(socket));
            }
        });
        pool = new ConnectionPool<>(new LineAdapter(server.getInetAddress().getHostAddress(), server.getLocalPort()));
    }

    private static Void serve(Socket socket) throws IOException {
        try (socket) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (String line = in.readLine(); line != null && !line.equals("hang up"); line = in.readLine()) {
                if (!line.equals("stay silent")) {
                    socket.getOutputStream().write((line.replace("PING", "PONG") + "\n").getBytes(UTF_8));
                }
            }
        }
        return null;
    }

    @AfterEach
    void stop() throws IOException {
        pool.close();
        server.close();
        threads.shutdown();
    }

    @Test
    void aRequestOfTwoLinesCannotLeaveAReplyBehind() throws IOException {
        assertThatIllegalArgumentException().isThrownBy(() -> pool.call(client -> client.ask("un\ndeux")));

        String reply = pool.call(client -> client.ask("grüß dich"));
        assertThat(reply).isEqualTo("grüß dich");
        assertThat(pool.stats().created()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hang up", "stay silent"})
    void aConnectionThatFailedIsNotLentAgain(String request) throws IOException {
        try (PoolEntry<LineClient> entry = pool.borrow()) {
            assertThatThrownBy(() -> entry.resource().ask(request)).isInstanceOf(IOException.class);
        }

        String reply = pool.call(client -> client.ask("grüß dich"));
        assertThat(reply).isEqualTo("grüß dich");
        assertThat(pool.stats().created()).isEqualTo(2);
    }
}
