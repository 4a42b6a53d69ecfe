package io.cpool.drills;

import io.cpool.ConnectionFactory;
import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.handle.Handles;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import redis.clients.jedis.Jedis;

/** Stands between a pool and an adapter, counts the calls, and records each breach of ownership. */
class Ledger implements ConnectionFactory<Object> {
    /** Runs inside each adapter call, to add trouble that a network cannot cause. */
    interface Mischief {
        void strike() throws Exception;
    }

    final AtomicInteger creates = new AtomicInteger();
    /** Connections between the start of their create and the end of their close. */
    final Gauge open = new Gauge();

    final Gauge opening = new Gauge();
    final List<String> breaches = new CopyOnWriteArrayList<>();
    volatile Mischief mischief = () -> {};
    /** A drain alone may end a connection under its holder. */
    volatile boolean draining;

    private final ConnectionFactory<Object> adapter;
    private final Set<Object> live = identitySet();
    private final Set<Object> held = identitySet();

    @SuppressWarnings("unchecked") // the adapter is only ever handed what it created
    Ledger(ConnectionFactory<?> adapter) {
        this.adapter = (ConnectionFactory<Object>) adapter;
    }

    /** Also passes on {@code isBroken}. A pool that finds that method does not probe busy connections. */
    static Ledger askingIfBroken(ConnectionFactory<?> adapter) {
        return new Ledger(adapter) {
            @Override
            public boolean isBroken(Object connection) {
                return super.adapter.isBroken(connection);
            }
        };
    }

    /** Records the start of a borrow. */
    void hold(Object connection) {
        require(held.add(identity(connection)), "lent to two holders at once");
        require(draining || live.contains(identity(connection)), "lent after its close");
    }

    /** Records the end of a borrow, just before the release. */
    void letGo(Object connection) {
        held.remove(identity(connection));
    }

    @Override
    public Object create() throws Exception {
        creates.incrementAndGet();
        open.add(1);
        opening.add(1);
        try {
            mischief.strike();
            Object connection = adapter.create();
            live.add(identity(connection));
            return connection;
        } catch (Throwable e) {
            open.add(-1);
            throw e;
        } finally {
            opening.add(-1);
        }
    }

    @Override
    public boolean validate(Object connection) throws Exception {
        require(!held.contains(identity(connection)), "probed under its holder");
        mischief.strike();
        return adapter.validate(connection);
    }

    @Override
    public void reset(Object connection) throws Exception {
        mischief.strike();
        adapter.reset(connection);
    }

    @Override
    public void close(Object connection) throws Exception {
        end(connection, () -> adapter.close(connection));
    }

    @Override
    public void abort(Object connection) throws Exception {
        end(connection, () -> adapter.abort(connection));
    }

    @Override
    public boolean isPermanent(Throwable createFailure) {
        return adapter.isPermanent(createFailure);
    }

    @Override
    public void configure(PoolPolicy policy) {
        adapter.configure(policy);
    }

    private void end(Object connection, AutoCloseable ending) throws Exception {
        require(live.remove(identity(connection)), "closed twice");
        require(draining || !held.contains(identity(connection)), "closed under its holder");
        try {
            ending.close();
            mischief.strike();
        } finally {
            open.add(-1);
        }
    }

    private void require(boolean condition, String breach) {
        if (!condition) {
            breaches.add("A connection was " + breach + ", on "
                    + Thread.currentThread().getName());
        }
    }

    /** Each borrower gets an object of its own, so this finds what they have in common. */
    private static Object identity(Object connection) {
        return connection instanceof Jedis jedis ? jedis.getConnection() : Handles.raw(connection);
    }

    private static Set<Object> identitySet() {
        return Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    /** A count and its highest value. */
    static final class Gauge {
        private int now;
        private int peak;

        synchronized void add(int delta) {
            now += delta;
            peak = Math.max(peak, now);
        }

        synchronized int now() {
            return now;
        }

        synchronized int peak() {
            return peak;
        }
    }
}
