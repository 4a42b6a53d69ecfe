package io.cpool.boot.internal.replicas;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells a connection that its transaction is read-only, which Spring does not do if Hibernate releases its connections early.
 * The thread's read-only flag would not serve: it may be that of another manager, or the connection may be outside the
 * transaction.
 */
public final class ReadOnlyTransactions implements TransactionExecutionListener {
    private static final Logger log = LoggerFactory.getLogger(ReadOnlyTransactions.class);

    private final DataSource source;

    private ReadOnlyTransactions(DataSource source) {
        this.source = source;
    }

    /** Does nothing unless the bean is a transaction manager for a DataSource. */
    public static void listenTo(Object bean) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            BeanWrapper properties = new BeanWrapperImpl(manager); // The managers share no type that has it.
            if (properties.isReadableProperty("dataSource")
                    && properties.getPropertyValue("dataSource") instanceof DataSource source) {
                manager.addListener(new ReadOnlyTransactions(source));
            }
        }
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure != null
                || !transaction.isReadOnly()
                || !transaction.isNewTransaction()
                || !(TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder)) {
            return;
        }
        try {
            if (source.isWrapperFor(RoutingDataSource.class)) {
                Connection connection = DataSourceUtils.doGetConnection(source);
                try {
                    connection
                            .unwrap(RoutedConnection.class)
                            .beginRead(TransactionSynchronizationManager.getCurrentTransactionIsolationLevel());
                } finally {
                    DataSourceUtils.releaseConnection(connection, source);
                }
            }
        } catch (SQLException | RuntimeException e) {
            // Spring would leave the transaction open. It can still run, and its statements will report a lost
            // connection.
            log.warn("A read-only transaction of {} may not be sent to a replica", source, e);
        }
    }
}
