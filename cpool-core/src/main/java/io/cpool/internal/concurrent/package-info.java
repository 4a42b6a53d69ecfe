/** Time, threads and the pool's lock. Nothing here knows of connections. */
@NullMarked
package io.cpool.internal.concurrent;

import org.jspecify.annotations.NullMarked;
