/** The connections in the pool: the state of each, the lock-free search, and whether one is fit to lend. */
@NullMarked
package io.cpool.internal.slot;

import org.jspecify.annotations.NullMarked;
