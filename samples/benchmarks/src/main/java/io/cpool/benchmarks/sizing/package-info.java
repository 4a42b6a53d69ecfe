/** Compares an adaptive size with fixed ones, on a real PostgreSQL. */
@NullMarked
package io.cpool.benchmarks.sizing;

import org.jspecify.annotations.NullMarked;
