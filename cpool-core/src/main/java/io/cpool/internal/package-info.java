/** Builds a pool from the parts in the packages below. Start at {@link io.cpool.internal.Engine}. */
@NullMarked
package io.cpool.internal;

import org.jspecify.annotations.NullMarked;
