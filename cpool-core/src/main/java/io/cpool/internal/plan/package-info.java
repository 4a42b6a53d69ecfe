/** Decides what to probe and open when the idle connections are not enough. */
@NullMarked
package io.cpool.internal.plan;

import org.jspecify.annotations.NullMarked;
