/** Reads and binds {@code cpool.*}, and reports a mistake with its property and its fix. */
@NullMarked
package io.cpool.boot.internal.properties;

import org.jspecify.annotations.NullMarked;
