/** The ready adapters, each against what its users would run otherwise. */
@NullMarked
package io.cpool.benchmarks.adapters;

import org.jspecify.annotations.NullMarked;
