/** The working limit of an adaptive pool. Only {@code Sizer} and {@code Reserve} touch the pool; the rest is arithmetic. */
@NullMarked
package io.cpool.internal.sizing;

import org.jspecify.annotations.NullMarked;
