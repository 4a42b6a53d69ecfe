/** The working limit of an adaptive pool. This is arithmetic; only the engine's {@code Sizer} touches the pool. */
@NullMarked
package io.cpool.internal.sizing;

import org.jspecify.annotations.NullMarked;
