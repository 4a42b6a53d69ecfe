package io.cpool.jdbc.internal.handle;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.sql.SQLException;

/** Streams that end with the borrow. A large object's stream talks to the server, in whatever transaction is open. */
final class GuardedStreams {
    private GuardedStreams() {}

    private interface Query<R> {
        R get() throws IOException;
    }

    private interface Step {
        void run() throws IOException;
    }

    private static <R> R call(JdbcObjectHandle<?> handle, Query<R> query) throws IOException {
        try {
            handle.enter();
        } catch (SQLException closed) {
            throw new IOException(closed.getMessage(), closed);
        }
        try {
            handle.beforeWork();
            return query.get();
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), handle.fail(e));
        } finally {
            handle.leave();
        }
    }

    private static void run(JdbcObjectHandle<?> handle, Step step) throws IOException {
        call(handle, () -> {
            step.run();
            return true;
        });
    }

    /** After the borrow, the driver's close would flush into another borrower's transaction. */
    private static void closeIfLive(JdbcObjectHandle<?> handle, Closeable stream) throws IOException {
        if (handle.isLive()) {
            run(handle, stream::close);
        }
    }

    static final class In extends InputStream {
        private final JdbcObjectHandle<?> handle;
        private final InputStream raw;

        In(JdbcObjectHandle<?> handle, InputStream raw) {
            this.handle = handle;
            this.raw = raw;
        }

        @Override
        public int read() throws IOException {
            return call(handle, raw::read);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return call(handle, () -> raw.read(buffer, offset, length));
        }

        @Override
        public int available() throws IOException {
            return call(handle, raw::available);
        }

        @Override
        public boolean markSupported() {
            return raw.markSupported();
        }

        @Override
        public void mark(int limit) {
            raw.mark(limit);
        }

        @Override
        public void reset() throws IOException {
            run(handle, raw::reset);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(handle, raw);
        }
    }

    static final class Out extends OutputStream {
        private final JdbcObjectHandle<?> handle;
        private final OutputStream raw;

        Out(JdbcObjectHandle<?> handle, OutputStream raw) {
            this.handle = handle;
            this.raw = raw;
        }

        @Override
        public void write(int value) throws IOException {
            run(handle, () -> raw.write(value));
        }

        @Override
        public void write(byte[] buffer, int offset, int length) throws IOException {
            run(handle, () -> raw.write(buffer, offset, length));
        }

        @Override
        public void flush() throws IOException {
            run(handle, raw::flush);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(handle, raw);
        }
    }

    static final class TextIn extends Reader {
        private final JdbcObjectHandle<?> handle;
        private final Reader raw;

        TextIn(JdbcObjectHandle<?> handle, Reader raw) {
            this.handle = handle;
            this.raw = raw;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            return call(handle, () -> raw.read(buffer, offset, length));
        }

        @Override
        public boolean ready() throws IOException {
            return call(handle, raw::ready);
        }

        @Override
        public boolean markSupported() {
            return raw.markSupported();
        }

        @Override
        public void mark(int limit) throws IOException {
            run(handle, () -> raw.mark(limit));
        }

        @Override
        public void reset() throws IOException {
            run(handle, raw::reset);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(handle, raw);
        }
    }

    static final class TextOut extends Writer {
        private final JdbcObjectHandle<?> handle;
        private final Writer raw;

        TextOut(JdbcObjectHandle<?> handle, Writer raw) {
            this.handle = handle;
            this.raw = raw;
        }

        @Override
        public void write(char[] buffer, int offset, int length) throws IOException {
            run(handle, () -> raw.write(buffer, offset, length));
        }

        @Override
        public void flush() throws IOException {
            run(handle, raw::flush);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(handle, raw);
        }
    }
}
