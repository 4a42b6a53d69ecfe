/** The JDBC API: the {@link io.cpool.jdbc.JdbcConnectionFactory} adapter, and DataSources over it. */
@NullMarked
package io.cpool.jdbc;

import org.jspecify.annotations.NullMarked;
