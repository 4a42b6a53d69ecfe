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

    private static <R> R call(JdbcObjectHandle<?> source, Query<R> query) throws IOException {
        try {
            source.enter();
        } catch (SQLException closed) {
            throw new IOException(closed.getMessage(), closed);
        }
        try {
            source.owner.session.noteWork();
            return query.get();
        } finally {
            source.leave();
        }
    }

    private static void run(JdbcObjectHandle<?> source, Step step) throws IOException {
        call(source, () -> {
            step.run();
            return true;
        });
    }

    /** After the borrow, the driver's close would flush into another borrower's transaction. */
    private static void closeIfLive(JdbcObjectHandle<?> source, Closeable stream) throws IOException {
        if (source.isLive()) {
            run(source, stream::close);
        }
    }

    static final class In extends InputStream {
        private final JdbcObjectHandle<?> source;
        private final InputStream raw;

        In(JdbcObjectHandle<?> source, InputStream raw) {
            this.source = source;
            this.raw = raw;
        }

        @Override
        public int read() throws IOException {
            return call(source, raw::read);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return call(source, () -> raw.read(buffer, offset, length));
        }

        @Override
        public int available() throws IOException {
            return call(source, raw::available);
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
            run(source, raw::reset);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(source, raw);
        }
    }

    static final class Out extends OutputStream {
        private final JdbcObjectHandle<?> source;
        private final OutputStream raw;

        Out(JdbcObjectHandle<?> source, OutputStream raw) {
            this.source = source;
            this.raw = raw;
        }

        @Override
        public void write(int value) throws IOException {
            run(source, () -> raw.write(value));
        }

        @Override
        public void write(byte[] buffer, int offset, int length) throws IOException {
            run(source, () -> raw.write(buffer, offset, length));
        }

        @Override
        public void flush() throws IOException {
            run(source, raw::flush);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(source, raw);
        }
    }

    static final class TextIn extends Reader {
        private final JdbcObjectHandle<?> source;
        private final Reader raw;

        TextIn(JdbcObjectHandle<?> source, Reader raw) {
            this.source = source;
            this.raw = raw;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            return call(source, () -> raw.read(buffer, offset, length));
        }

        @Override
        public boolean ready() throws IOException {
            return call(source, raw::ready);
        }

        @Override
        public boolean markSupported() {
            return raw.markSupported();
        }

        @Override
        public void mark(int limit) throws IOException {
            run(source, () -> raw.mark(limit));
        }

        @Override
        public void reset() throws IOException {
            run(source, raw::reset);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(source, raw);
        }
    }

    static final class TextOut extends Writer {
        private final JdbcObjectHandle<?> source;
        private final Writer raw;

        TextOut(JdbcObjectHandle<?> source, Writer raw) {
            this.source = source;
            this.raw = raw;
        }

        @Override
        public void write(char[] buffer, int offset, int length) throws IOException {
            run(source, () -> raw.write(buffer, offset, length));
        }

        @Override
        public void flush() throws IOException {
            run(source, raw::flush);
        }

        @Override
        public void close() throws IOException {
            closeIfLive(source, raw);
        }
    }
}
