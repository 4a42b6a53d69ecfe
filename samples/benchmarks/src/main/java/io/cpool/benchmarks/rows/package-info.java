/** The rows of the speed comparison, cpool's targets in each, and a run's figures. */
@NullMarked
package io.cpool.benchmarks.rows;

import org.jspecify.annotations.NullMarked;
