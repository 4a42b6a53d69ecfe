/** Opening Jedis connections, noting what a borrower changed, and undoing it. */
@NullMarked
package io.cpool.adapter.jedis.internal;

import org.jspecify.annotations.NullMarked;
