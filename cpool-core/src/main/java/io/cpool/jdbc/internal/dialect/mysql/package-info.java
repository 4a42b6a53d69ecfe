/** The dialect of MySQL and MariaDB, with either driver. */
@NullMarked
package io.cpool.jdbc.internal.dialect.mysql;

import org.jspecify.annotations.NullMarked;
