/** Configures each {@code CpoolDataSource} bean, from HikariCP's keys too, and adds the pools to the registry. */
@NullMarked
package io.cpool.boot.internal.datasource;

import org.jspecify.annotations.NullMarked;
