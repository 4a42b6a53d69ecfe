package io.cpool.benchmarks.adapters;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/** A relay on loopback that makes each round trip, and each connect, take this much longer. */
final class SlowLink implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());

    SlowLink(int serverPort, Duration roundTrip) throws IOException {
        inBackground(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    inBackground(() -> relay(client, serverPort, roundTrip));
                }
            } catch (IOException closed) {
                // The measurement is over.
            }
        });
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "slow-link");
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private static void relay(Socket client, int serverPort, Duration roundTrip) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            Thread.sleep(roundTrip.toMillis());
            inBackground(() -> copy(server, client, Duration.ZERO));
            copy(client, server, roundTrip);
        } catch (IOException | InterruptedException ended) {
            // The client sees its connection close.
        }
    }

    private static void copy(Socket from, Socket to, Duration delay) {
        byte[] buffer = new byte[65_536];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                // GreenMail writes a reply line by line, and a delayed acknowledgement would add 40 ms to each login.
                from.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
                Thread.sleep(delay.toMillis());
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException | InterruptedException ended) {
            // One side has closed.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
