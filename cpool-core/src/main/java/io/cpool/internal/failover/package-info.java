/** Following a failover, for the adapters whose servers can turn read-only. */
@NullMarked
package io.cpool.internal.failover;

import org.jspecify.annotations.NullMarked;
