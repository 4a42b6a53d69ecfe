package io.cpool.adapter.mail.internal;

import static io.cpool.internal.text.Timeouts.millis;

import io.cpool.NotReusableException;
import io.cpool.internal.failover.Patience;
import jakarta.mail.Address;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.URLName;
import jakarta.mail.event.ConnectionListener;
import jakarta.mail.event.TransportEvent;
import jakarta.mail.event.TransportListener;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.jspecify.annotations.Nullable;

/** Angus Mail's transport, made to know what state a borrower leaves it in, and to get past a stale connection. */
public final class ReusableTransport extends SMTPTransport {
    private static final Duration REPLY_LIMIT = Duration.ofMinutes(1);

    /** RFC 5321 asks for this, since a client that gives up on the last reply may well send the message again. */
    private static final Duration ACCEPTANCE_LIMIT = Duration.ofMinutes(10);

    private static final int SERVICE_CLOSING = 421;
    private static final int LOGIN_REQUIRED = 530;

    /** How far the exchange with the server has come. */
    private enum Step {
        /** No call of ours is running, so any command is the borrower's own. */
        NONE,
        /** Connecting, probing or cleaning up. */
        UPKEEP,
        SENDER,
        RECIPIENTS,
        CONTENT,
        /** The server has given its verdict on the content. */
        DONE
    }

    private final SmtpServer server;
    private final int connectMillis;
    private final boolean firstReportSuccess = getReportSuccess();
    private volatile boolean aborted;

    // Guarded by this, as the rest of the transport is.
    private final List<Runnable> listenerRemovals = new ArrayList<>(0);
    private Step step = Step.NONE;
    private boolean mayReconnect;
    private boolean refusalMayPass;
    private boolean ehloPutOff;
    private boolean broken;

    /** Disconnected by us, which says nothing about the server. */
    private boolean cutOff;

    private boolean needsRset;
    private @Nullable String whyNotReusable;

    private ReusableTransport(SmtpServer server, Duration connectLimit) {
        super(server.newSession(), server.url(), "smtp", server.usesImplicitTls());
        this.server = server;
        connectMillis = millis(connectLimit);
    }

    public static ReusableTransport open(SmtpServer server, Duration limit, Patience patience)
            throws MessagingException {
        ReusableTransport transport = new ReusableTransport(server, limit);
        try (Patience.Attempt attempt = patience.begin()) {
            transport.logIn(attempt::limit);
            attempt.succeeded();
        }
        return transport;
    }

    private synchronized void logIn(IntUnaryOperator shareOfLimit) throws MessagingException {
        server.limitConnects(session, connectMillis, shareOfLimit);
        step = Step.UPKEEP;
        ehloPutOff = false;
        try {
            server.connect(this);
            broken = false;
            cutOff = false;
        } catch (MessagingException | RuntimeException e) {
            broken = true;
            if (ehloPutOff) { // What is missing then, such as STARTTLS, may be offered next time.
                throw new MessagingException("The server put off the EHLO command", e);
            }
            throw e;
        } finally {
            endStep();
        }
    }

    /** After a refusal Angus Mail goes on with HELO, and so without a login. */
    @Override
    protected boolean ehlo(String domain) throws MessagingException {
        boolean accepted = super.ehlo(domain);
        if (getLastReturnCode() / 100 == 4) {
            ehloPutOff = true;
            whyNotReusable = "the server put off the EHLO command";
        }
        return accepted;
    }

    /** Connecting sets the name, and then looks in our copy of the session for a login that is stored under it. */
    @Override
    protected void setURLName(URLName url) {
        super.setURLName(url);
        PasswordAuthentication stored = server.storedLogin(getURLName());
        if (stored != null) {
            session.setPasswordAuthentication(getURLName(), stored);
        }
    }

    @Override
    public synchronized void sendMessage(Message message, Address[] addresses) throws MessagingException {
        try {
            mayReconnect = true;
            try {
                if (broken || cutOff) {
                    step = Step.SENDER;
                    throw new MessagingException("An earlier call of this borrow lost the connection");
                }
                super.sendMessage(message, addresses);
            } catch (MessagingException first) {
                if (!isWorthANewConnection()) {
                    throw first;
                }
                mayReconnect = false;
                reconnect(first);
                super.sendMessage(message, addresses);
            }
        } catch (MessagingException | RuntimeException | Error e) {
            if (step == Step.CONTENT) {
                // The server would take any command for more content, and the next message's end for this one's.
                whyNotReusable = "a message failed after its content was begun";
                cutOff = true;
                disconnect();
            }
            needsRset |= step != Step.NONE;
            throw e;
        } finally {
            endStep();
        }
    }

    /**
     * The server has no part of the content, and this connection may be to blame: it is lost, its login has expired, or
     * it has had its share of messages. Servers say so in many ways, in reply to the sender or to a recipient.
     */
    private boolean isWorthANewConnection() {
        return mayReconnect
                && !aborted
                && (step == Step.SENDER || (step == Step.RECIPIENTS && (broken || refusalMayPass)));
    }

    private void reconnect(MessagingException why) throws MessagingException {
        disconnect();
        try {
            logIn(whole -> whole); // Its message would fail if it gave up early.
        } catch (MessagingException e) {
            e.addSuppressed(why);
            throw e;
        }
        if (aborted) { // Race: abort() may have looked while there was no socket.
            disconnect();
            throw why;
        }
    }

    @Override
    protected void notifyTransportListeners(
            int type, Address[] sent, Address[] unsent, Address[] invalid, Message message) {
        if (type != TransportEvent.MESSAGE_NOT_DELIVERED || !isWorthANewConnection()) {
            super.notifyTransportListeners(type, sent, unsent, invalid, message);
        }
    }

    @Override
    protected void mailFrom() throws MessagingException {
        step = Step.SENDER;
        refusalMayPass = false;
        super.mailFrom();
        step = Step.RECIPIENTS;
    }

    @Override
    protected OutputStream data() throws MessagingException {
        OutputStream content = super.data();
        step = Step.CONTENT;
        return content;
    }

    @Override
    protected OutputStream bdat() throws MessagingException {
        step = Step.CONTENT;
        limitReads(ACCEPTANCE_LIMIT);
        return super.bdat();
    }

    @Override
    protected void finishData() throws IOException, MessagingException {
        limitReads(ACCEPTANCE_LIMIT);
        super.finishData();
        step = Step.DONE;
    }

    @Override
    protected void finishBdat() throws IOException, MessagingException {
        super.finishBdat();
        step = Step.DONE;
    }

    @Override
    protected void sendCommand(String command) throws MessagingException {
        if (step == Step.NONE) {
            whyNotReusable = "its borrower sent a command of its own, or closed it";
        }
        try {
            super.sendCommand(command);
        } catch (MessagingException e) {
            // Angus Mail also refuses a command with a line break in it this way, and then has sent nothing.
            broken |= e.getCause() instanceof IOException;
            throw e;
        }
    }

    @Override
    protected int readServerResponse() throws MessagingException {
        try {
            int code = super.readServerResponse();
            broken |= code == -1 || code == SERVICE_CLOSING;
            refusalMayPass |= code / 100 == 4 || code == LOGIN_REQUIRED;
            return code;
        } catch (MessagingException e) {
            broken = true;
            cutSocket(); // A reply that comes late would pass for the next command's.
            throw e;
        }
    }

    /** Sends a NOOP. */
    @Override
    public synchronized boolean isConnected() {
        Step before = step;
        step = Step.UPKEEP;
        try {
            boolean connected = super.isConnected();
            broken |= !connected && whyNotReusable == null;
            return connected;
        } finally {
            step = before;
        }
    }

    public synchronized boolean probe(Duration limit) {
        setReadTimeout(millis(limit));
        try {
            return isConnected();
        } finally {
            endStep();
        }
    }

    public synchronized boolean isBroken() {
        return broken;
    }

    public synchronized void reset(Duration limit) throws MessagingException {
        listenerRemovals.forEach(Runnable::run);
        listenerRemovals.clear();
        setReportSuccess(firstReportSuccess);
        if (whyNotReusable != null) {
            throw new NotReusableException(whyNotReusable);
        }
        if (needsRset) {
            needsRset = false;
            step = Step.UPKEEP;
            setReadTimeout(millis(limit));
            try {
                issueCommand("RSET", 250);
            } finally {
                endStep();
            }
        }
    }

    @Override
    public synchronized void addTransportListener(TransportListener listener) {
        super.addTransportListener(listener);
        listenerRemovals.add(() -> removeTransportListener(listener));
    }

    @Override
    public synchronized void addConnectionListener(ConnectionListener listener) {
        super.addConnectionListener(listener);
        listenerRemovals.add(() -> removeConnectionListener(listener));
    }

    /** Says goodbye only where the server is sure to take it for a command. */
    public synchronized void quit(Duration limit) throws MessagingException {
        if (broken || whyNotReusable != null) {
            disconnect();
        } else {
            setReadTimeout(millis(limit));
            close();
        }
    }

    public void abort() {
        aborted = true;
        cutSocket();
    }

    /** Closes without a word to the server, and leaves the transport ready to connect again. */
    private void disconnect() {
        boolean wasBroken = broken;
        cutSocket();
        try {
            close();
        } catch (MessagingException expected) {
            // Its QUIT cannot be sent, but it has let go of the socket.
        }
        broken = wasBroken;
    }

    private void cutSocket() {
        try (Socket socket = TransportSockets.of(this)) {
            if (socket != null) {
                socket.setSoLinger(true, 0); // or closing a TLS socket waits for a thread that is writing to it
            }
        } catch (IOException alreadyClosed) {
            // Which is all that was wanted.
        }
    }

    private void endStep() {
        step = Step.NONE;
        limitReads(REPLY_LIMIT);
    }

    /** The user's own limit wins. */
    private void limitReads(Duration ours) {
        int theirs = server.readTimeout();
        setReadTimeout(theirs >= 0 ? theirs : millis(ours));
    }

    private void setReadTimeout(int millis) {
        Socket socket = TransportSockets.of(this);
        try {
            if (socket != null) {
                socket.setSoTimeout(millis);
            }
        } catch (IOException closed) {
            // The next command will say so.
        }
    }
}
