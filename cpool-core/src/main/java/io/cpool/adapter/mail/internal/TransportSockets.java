package io.cpool.adapter.mail.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.Socket;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.jspecify.annotations.Nullable;

/** Reaches a transport's socket. Angus Mail has no other way to change a time limit, or to end a call that hangs. */
final class TransportSockets {
    private static final @Nullable VarHandle SOCKET = find();

    private TransportSockets() {}

    private static @Nullable VarHandle find() {
        try {
            return MethodHandles.privateLookupIn(SMTPTransport.class, MethodHandles.lookup())
                    .findVarHandle(SMTPTransport.class, "serverSocket", Socket.class);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    static VarHandle requireAccess() {
        if (SOCKET == null) {
            throw new IllegalStateException(
                    "The SMTP adapter cannot reach Angus Mail's socket. It needs Angus Mail 2.0,"
                            + " and on the module path --add-opens org.eclipse.angus.mail/org.eclipse.angus.mail.smtp=io.cpool");
        }
        return SOCKET;
    }

    /** Takes no lock, since a call that hangs holds the transport's. */
    static @Nullable Socket of(SMTPTransport transport) {
        return (Socket) requireAccess().getVolatile(transport);
    }
}
