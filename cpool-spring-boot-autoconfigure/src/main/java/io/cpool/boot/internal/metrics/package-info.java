/** A pool's meters under each set of names, and its waits as observations. */
@NullMarked
package io.cpool.boot.internal.metrics;

import org.jspecify.annotations.NullMarked;
