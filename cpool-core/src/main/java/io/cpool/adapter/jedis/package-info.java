/** The adapter for Redis. It needs Jedis 7 or newer. */
@NullMarked
package io.cpool.adapter.jedis;

import org.jspecify.annotations.NullMarked;
