/** One pool's state machine. Start at {@link io.cpool.internal.engine.Engine}. */
@NullMarked
package io.cpool.internal.engine;

import org.jspecify.annotations.NullMarked;
