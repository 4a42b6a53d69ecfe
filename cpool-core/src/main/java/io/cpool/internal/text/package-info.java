/** Small tools that the pool and its own adapters share. Not exported. */
@NullMarked
package io.cpool.internal.text;

import org.jspecify.annotations.NullMarked;
