/** What timers do to connections: lifetime, keepalive, idleness, and the probes of busy ones. */
@NullMarked
package io.cpool.internal.housekeeping;

import org.jspecify.annotations.NullMarked;
