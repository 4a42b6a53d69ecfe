package io.cpool.adapter.jedis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Plays a proxy or a server in a passing state: one command gets the given reply, and all others are accepted. */
final class ScriptedRedis implements AutoCloseable {
    static final String HANG_UP = "hang up";

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final String command;
    private final String reply;

    ScriptedRedis(String command, String reply) throws IOException {
        this.command = command;
        this.reply = reply;
        serveNext();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void serveNext() {
        Thread thread = new Thread(() -> {
            try (Socket socket = listener.accept()) {
                serveNext();
                serve(socket);
            } catch (IOException ended) {
                // The client or the test has gone.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void serve(Socket socket) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith("*")) {
                lines.readLine(); // the length of the command's name
                String name = lines.readLine();
                String answer = command.equals(name) ? reply : "PING".equals(name) ? "+PONG" : "+OK";
                if (answer.equals(HANG_UP)) {
                    return;
                }
                socket.getOutputStream().write((answer + "\r\n").getBytes(UTF_8));
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
