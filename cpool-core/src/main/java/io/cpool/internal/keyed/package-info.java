/** Many keys under one total: an engine for each key, and the sharing out of places. Start at {@link io.cpool.internal.keyed.KeyedEngine}. */
@NullMarked
package io.cpool.internal.keyed;

import org.jspecify.annotations.NullMarked;
