package io.cpool.boot.internal.datasource;

import io.cpool.jdbc.CpoolDataSource;
import io.cpool.jdbc.PooledDataSource;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.AbstractDataSourcePoolMetadata;

/** What Boot asks of a pool, for the {@code jdbc.connections.*} meters and for Hibernate's auto-commit handling. */
public final class PoolMetadata extends AbstractDataSourcePoolMetadata<PooledDataSource> {

    private PoolMetadata(PooledDataSource source) {
        super(source);
    }

    public static @Nullable PoolMetadata of(DataSource source) {
        PooledDataSource pooled = DataSourceUnwrapper.unwrap(source, PooledDataSource.class);
        return pooled == null ? null : new PoolMetadata(pooled);
    }

    @Override
    public Integer getActive() {
        return DataSourcePostProcessor.poolOf(getDataSource()).stats().active();
    }

    @Override
    public Integer getIdle() {
        return DataSourcePostProcessor.poolOf(getDataSource()).stats().idle();
    }

    @Override
    public Integer getMax() {
        return DataSourcePostProcessor.poolOf(getDataSource()).policy().maximumPoolSize();
    }

    @Override
    public Integer getMin() {
        return DataSourcePostProcessor.poolOf(getDataSource()).policy().minimumIdle();
    }

    @Override
    public @Nullable String getValidationQuery() {
        return getDataSource() instanceof CpoolDataSource source ? source.getTestQuery() : null;
    }

    @Override
    public @Nullable Boolean getDefaultAutoCommit() {
        return getDataSource() instanceof CpoolDataSource source ? source.getAutoCommit() : null;
    }
}
