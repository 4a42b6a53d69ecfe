package io.cpool.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A loopback TCP proxy that plays a faulty network. A flow is one client connection. A flow that went silent stays
 * silent after {@link #heal()}, as behind a firewall that lost its state.
 */
public final class FaultProxy implements AutoCloseable {
    /** The name of every proxy thread. */
    public static final String THREAD_NAME = "fault-proxy";

    private enum Mode {
        PASS,
        SWALLOW,
        REFUSE
    }

    private final int serverPort;
    private final ServerSocket listener;
    private final AtomicLong requests = new AtomicLong();
    private volatile long connectDelayMillis;
    private volatile String spoilt = "";
    private final AtomicLong spoilings = new AtomicLong();

    // Guarded by this, so that a flow accepted during a change of mode meets either the old mode or the new.
    private final Set<Flow> flows = new HashSet<>();
    private Mode mode = Mode.PASS;
    private int attempts;
    private int peakFlows;

    /** Listens on a free port and forwards to a loopback port. */
    public FaultProxy(int serverPort) {
        this.serverPort = serverPort;
        try {
            listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spawn(this::acceptAll);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Silences the open flows: their bytes vanish and no close reaches the client. New flows pass. */
    public synchronized void dropFlows() {
        flows.forEach(flow -> flow.silent = true);
    }

    /** Silences the open flows and, until {@link #heal()}, new ones: they connect, then hear nothing. */
    public synchronized void swallow() {
        mode = Mode.SWALLOW;
        dropFlows();
    }

    /** Ends the open flows with a TCP reset. New flows pass. */
    public synchronized void resetFlows() {
        dropFlows(); // so that no flow still works once another has been reset
        Set.copyOf(flows).forEach(flow -> flow.end(true));
    }

    /** Resets the open flows and, until {@link #heal()}, each new one as soon as it is counted. */
    public synchronized void refuse() {
        mode = Mode.REFUSE;
        resetFlows();
    }

    /** Lets new flows pass again. Delays stay as they are. */
    public synchronized void heal() {
        mode = Mode.PASS;
    }

    /** Holds each new flow this long before it reaches the server. */
    public void delayConnects(Duration delay) {
        connectDelayMillis = delay.toMillis();
    }

    /** Holds each request on the flows that are open now. Later flows, and so handshakes, are not affected. */
    public synchronized void delayRequests(Duration delay) {
        flows.forEach(flow -> flow.requestDelayMillis = delay.toMillis());
    }

    /** Garbles this ASCII text in every request from now on, so that the server seems to lack that SQL. Empty ends it. */
    public void spoil(String text) {
        spoilt = text;
    }

    /** Returns how many requests have been garbled. */
    public long spoilings() {
        return spoilings.get();
    }

    /** Returns how often a client has connected, whatever became of it. */
    public synchronized int attempts() {
        return attempts;
    }

    /** Returns how many sockets clients hold open now, silent ones included. */
    public synchronized int openFlows() {
        return flows.size();
    }

    /** Returns the highest {@link #openFlows()} so far. */
    public synchronized int peakFlows() {
        return peakFlows;
    }

    /** Returns how many chunks clients have sent. It stands still while they make no round trip. */
    public long requests() {
        return requests.get();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuse();
    }

    private void acceptAll() {
        try {
            while (true) {
                admit(new Flow(listener.accept()));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private synchronized void admit(Flow flow) {
        attempts++;
        if (mode == Mode.REFUSE) {
            flow.end(true);
            return;
        }
        flow.silent = mode == Mode.SWALLOW;
        flows.add(flow);
        peakFlows = Math.max(peakFlows, flows.size());
        spawn(flow::forwardRequests);
    }

    private static void spawn(Runnable task) {
        Thread thread = new Thread(task, THREAD_NAME);
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(AutoCloseable socket) {
        try {
            socket.close();
        } catch (Exception expected) {
            // The socket is gone either way.
        }
    }

    private final class Flow {
        final Socket client;
        final Socket server = new Socket();
        volatile boolean silent;
        volatile long requestDelayMillis;

        Flow(Socket client) {
            this.client = client;
        }

        void forwardRequests() {
            try {
                client.setTcpNoDelay(true);
                if (!silent) {
                    Thread.sleep(connectDelayMillis);
                    server.setTcpNoDelay(true);
                    server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
                    spawn(this::forwardReplies);
                }
                InputStream in = client.getInputStream();
                byte[] buffer = new byte[8192];
                for (int n = in.read(buffer); n >= 0; n = in.read(buffer)) {
                    requests.incrementAndGet();
                    if (requestDelayMillis > 0) {
                        Thread.sleep(requestDelayMillis);
                    }
                    spoil(buffer, n);
                    if (!silent) {
                        server.getOutputStream().write(buffer, 0, n);
                    }
                }
                end(false);
            } catch (IOException | InterruptedException e) {
                end(true);
            }
        }

        void spoil(byte[] request, int length) {
            String text = spoilt;
            int at = text.isEmpty() ? -1 : new String(request, 0, length, StandardCharsets.ISO_8859_1).indexOf(text);
            if (at >= 0) {
                Arrays.fill(request, at, at + text.length(), (byte) ']');
                spoilings.incrementAndGet();
            }
        }

        void forwardReplies() {
            boolean reset = false;
            try {
                InputStream in = server.getInputStream();
                byte[] buffer = new byte[8192];
                for (int n = in.read(buffer); n >= 0; n = in.read(buffer)) {
                    if (!silent) {
                        client.getOutputStream().write(buffer, 0, n);
                    }
                }
            } catch (IOException e) {
                reset = true;
            }
            if (!silent) {
                end(reset);
            }
        }

        void end(boolean reset) {
            synchronized (FaultProxy.this) {
                flows.remove(this);
            }
            try {
                client.setSoLinger(reset, 0);
            } catch (IOException expected) {
                // The other direction has closed it.
            }
            closeQuietly(client);
            closeQuietly(server);
        }
    }
}
