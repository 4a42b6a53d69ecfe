package io.cpool.adapter.commons;

import io.cpool.ConnectionFactory;
import io.cpool.Heartbeat;
import io.cpool.PoolPolicy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.apache.commons.pool2.PooledObjectState;

/**
 * Makes an adapter of a commons-pool2 factory. Its methods are called in the order that they know: an object is activated
 * for each borrow and each validation, and passivated after each.
 *
 * @param <T> the type of connection
 */
public final class CommonsPoolConnectionFactory<T> implements ConnectionFactory<T> {
    private final PooledObjectFactory<T> factory;
    private final Map<T, PooledObject<T>> wrappers = Collections.synchronizedMap(new IdentityHashMap<>());

    /** As with {@code testOnBorrow}, that includes an object's first borrow, for which the pool does not probe. */
    private volatile boolean validatesEachBorrow;

    /**
     * Takes the factory as it is.
     *
     * @throws IllegalStateException if commons-pool2 is older than 2.9
     */
    public CommonsPoolConnectionFactory(PooledObjectFactory<T> factory) {
        this.factory = Objects.requireNonNull(factory, "factory");
        try {
            var unused = DestroyMode.values(); // Without it, no object would ever be destroyed.
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException("The adapter needs commons-pool2 2.9 or newer, but found an older one", e);
        }
    }

    @Override
    public T create() throws Exception {
        PooledObject<T> wrapper = Objects.requireNonNull(factory.makeObject(), "makeObject returned null");
        T connection = Objects.requireNonNull(wrapper.getObject(), "makeObject wrapped null");
        if (wrappers.putIfAbsent(connection, wrapper) != null) {
            throw new IllegalStateException("makeObject returned an object that is in the pool already");
        }
        boolean valid = false;
        try {
            valid = !validatesEachBorrow || validate(connection);
        } finally {
            if (!valid) {
                close(connection);
            }
        }
        if (!valid) {
            throw new IllegalStateException("validateObject refused a new object");
        }
        return connection;
    }

    @Override
    public void configure(PoolPolicy policy) {
        validatesEachBorrow = policy.aliveBypassWindow().isZero()
                && (policy.heartbeat() == Heartbeat.LAZY || policy.heartbeat() == Heartbeat.BOTH);
    }

    @Override
    public void beforeBorrow(T connection) throws Exception {
        PooledObject<T> wrapper = wrapperOf(connection);
        if (wrapper.allocate()) { // A SingleConnection never resets, so its object stays active.
            factory.activateObject(wrapper);
        }
    }

    @Override
    public void reset(T connection) throws Exception {
        PooledObject<T> wrapper = wrapperOf(connection);
        wrapper.markReturning();
        factory.passivateObject(wrapper);
        wrapper.deallocate();
    }

    @Override
    public boolean validate(T connection) throws Exception {
        PooledObject<T> wrapper = wrapperOf(connection);
        if (wrapper.getState() != PooledObjectState.IDLE) {
            return factory.validateObject(wrapper);
        }
        factory.activateObject(wrapper);
        // Race: a validation that passes its limit has its object destroyed under it.
        if (!factory.validateObject(wrapper) || wrapper.getState() == PooledObjectState.INVALID) {
            return false;
        }
        factory.passivateObject(wrapper);
        return true;
    }

    @Override
    public void close(T connection) throws Exception {
        destroy(connection, DestroyMode.NORMAL);
    }

    @Override
    public void abort(T connection) throws Exception {
        destroy(connection, DestroyMode.ABANDONED);
    }

    private void destroy(T connection, DestroyMode mode) throws Exception {
        PooledObject<T> wrapper = wrapperOf(connection);
        wrappers.remove(connection);
        wrapper.invalidate();
        factory.destroyObject(wrapper, mode);
    }

    private PooledObject<T> wrapperOf(T connection) {
        PooledObject<T> wrapper = wrappers.get(connection);
        if (wrapper == null) {
            throw new IllegalArgumentException("The object does not come from this factory, or was destroyed");
        }
        return wrapper;
    }
}
