package io.cpool.adapter.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** An SMTP server for the replies that GreenMail never gives. */
final class ScriptedServer implements AutoCloseable {
    static final String GREETING = "greeting";
    static final String HANG_UP = "hang up";
    static final String SILENCE = "silence";

    /** The subjects of the messages that were received whole, whatever the reply. */
    final List<String> received = new CopyOnWriteArrayList<>();

    /** The first four letters of each command. The end of a message is ".". */
    final List<String> commands = new CopyOnWriteArrayList<>();

    /** The commands in full. */
    final List<String> lines = new CopyOnWriteArrayList<>();

    final AtomicInteger connections = new AtomicInteger();
    private final Map<String, Queue<String>> replies = new ConcurrentHashMap<>();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    ScriptedServer() throws IOException {
        spawn(() -> {
            while (true) {
                Socket socket = listener.accept();
                connections.incrementAndGet();
                spawn(() -> serve(socket));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Gives this reply, once, to the next such command. */
    void reply(String command, String reply) {
        replies.computeIfAbsent(command, unused -> new ConcurrentLinkedQueue<>())
                .add(reply);
    }

    private void serve(Socket socket) throws IOException {
        try (socket) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            socket.getOutputStream().write((replyTo(GREETING) + "\r\n").getBytes(UTF_8));
            String subject = "";
            boolean inContent = false;
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (inContent && !line.equals(".")) {
                    subject = line.startsWith("Subject: ") ? line.substring(9) : subject;
                    continue;
                } else if (inContent) {
                    received.add(subject);
                }
                String command = line.substring(0, Math.min(4, line.length()));
                commands.add(command);
                lines.add(line);
                String reply = replyTo(command);
                inContent = reply.startsWith("354");
                if (reply.equals(HANG_UP)) {
                    return;
                } else if (!reply.equals(SILENCE)) {
                    socket.getOutputStream().write((reply + "\r\n").getBytes(UTF_8));
                }
            }
        }
    }

    private String replyTo(String command) {
        String scripted =
                replies.getOrDefault(command, new ConcurrentLinkedQueue<>()).poll();
        return scripted != null
                ? scripted
                : switch (command) {
                    case GREETING -> "220 ready";
                    case "EHLO" -> "250-hello\r\n250 AUTH PLAIN";
                    case "AUTH" -> "235 welcome";
                    case "DATA" -> "354 go on";
                    case "QUIT" -> "221 bye";
                    default -> "250 ok";
                };
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void spawn(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException ended) {
                // The client or the test has gone.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
