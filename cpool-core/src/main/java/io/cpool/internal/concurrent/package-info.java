/** Time, threads and the pool's lock. Nothing here knows of connections, and adapters may share it. */
@NullMarked
package io.cpool.internal.concurrent;

import org.jspecify.annotations.NullMarked;
