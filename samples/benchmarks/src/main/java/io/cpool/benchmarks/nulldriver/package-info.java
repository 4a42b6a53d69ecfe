/** A JDBC driver that does nothing, so that a benchmark times only the pool. */
@NullMarked
package io.cpool.benchmarks.nulldriver;

import org.jspecify.annotations.NullMarked;
