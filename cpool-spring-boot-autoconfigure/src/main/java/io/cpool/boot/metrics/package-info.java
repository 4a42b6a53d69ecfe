/** A pool's meters under each set of names, and its waits as observations. */
@NullMarked
package io.cpool.boot.metrics;

import org.jspecify.annotations.NullMarked;
