/** What the ready adapters share for a server that turns read-only or silent. */
@NullMarked
package io.cpool.internal.failover;

import org.jspecify.annotations.NullMarked;
