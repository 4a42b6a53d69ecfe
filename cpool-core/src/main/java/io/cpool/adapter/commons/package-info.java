/** The adapter for commons-pool2's factories. It needs that library. */
@NullMarked
package io.cpool.adapter.commons;

import org.jspecify.annotations.NullMarked;
