/** Configures each {@code CpoolDataSource} bean, from HikariCP's keys too, and adds its pool to the registry. */
@NullMarked
package io.cpool.boot.datasource;

import org.jspecify.annotations.NullMarked;
