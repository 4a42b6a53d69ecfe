/** The dialect of PostgreSQL, also through PgBouncer. */
@NullMarked
package io.cpool.jdbc.internal.dialect.postgresql;

import org.jspecify.annotations.NullMarked;
