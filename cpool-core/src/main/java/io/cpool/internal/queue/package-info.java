/** The waiting borrowers, and the giving of free connections to them. */
@NullMarked
package io.cpool.internal.queue;

import org.jspecify.annotations.NullMarked;
