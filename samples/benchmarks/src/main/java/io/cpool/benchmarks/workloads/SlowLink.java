package io.cpool.benchmarks.workloads;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;

/** A relay on loopback that makes each round trip, and each connect, take this much longer. */
public final class SlowLink implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());

    public SlowLink(int serverPort, Duration roundTrip) throws IOException {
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

    public int port() {
        return listener.getLocalPort();
    }

    private static void relay(Socket client, int serverPort, Duration roundTrip) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            pause(roundTrip);
            inBackground(() -> copy(server, client, Duration.ZERO));
            copy(client, server, roundTrip);
        } catch (IOException ended) {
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
                pause(delay);
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException ended) {
            // One side has closed.
        }
    }

    /** Before JDK 21, a sleep is rounded to milliseconds. */
    private static void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
