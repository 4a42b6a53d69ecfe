/** A connection pool for anything that can be opened, probed and closed. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("module") // The starter is built later.
module io.cpool {
    requires transitive java.sql;
    requires transitive org.jspecify;
    requires static jdk.jfr;
    requires org.slf4j;

    // Each is needed only by the adapter for it.
    requires static jakarta.mail;
    requires static org.apache.commons.pool2;
    requires static org.eclipse.angus.mail;
    requires static redis.clients.jedis;

    exports io.cpool;
    exports io.cpool.adapter.commons;
    exports io.cpool.adapter.jedis;
    exports io.cpool.adapter.mail;
    exports io.cpool.jdbc;
    exports io.cpool.jdbc.internal.options to
            cpool.spring.boot.autoconfigure;
    exports io.cpool.jdbc.internal.replicas to
            cpool.spring.boot.autoconfigure;

    uses java.sql.Driver;
}
