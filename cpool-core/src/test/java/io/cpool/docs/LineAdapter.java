package io.cpool.docs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cpool.ConnectionFactory;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;

record LineAdapter(String host, int port) implements ConnectionFactory<LineClient> {
    @Override
    public LineClient create() throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(host, port), 2_000);
            socket.setSoTimeout(2_000);
            LineClient client = new LineClient(socket);
            if (!validate(client)) { // a frozen server still accepts connections
                throw new IOException("Unexpected answer to PING");
            }
            return client;
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public boolean validate(LineClient client) throws IOException {
        return client.ask("PING").equals("PONG");
    }

    @Override
    public boolean isBroken(LineClient client) {
        return client.awaitsReply;
    }

    @Override
    public boolean reportsBreakage() {
        return true;
    }

    @Override
    public void close(LineClient client) throws IOException {
        client.socket.close(); // never waits, so it serves as abort too
    }
}

class LineClient {
    final Socket socket;
    private final BufferedReader in;
    boolean awaitsReply;

    LineClient(Socket socket) throws IOException {
        this.socket = socket;
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    String ask(String request) throws IOException {
        if (request.contains("\n") || request.contains("\r")) {
            throw new IllegalArgumentException("A request is one line");
        }
        if (awaitsReply) {
            throw new IOException("An earlier request failed, and its reply may still come");
        }
        awaitsReply = true; // stays set if anything below throws
        socket.getOutputStream().write((request + "\n").getBytes(UTF_8));
        String reply = in.readLine();
        if (reply == null) {
            throw new EOFException("The server closed the connection");
        }
        awaitsReply = false;
        return reply;
    }
}
