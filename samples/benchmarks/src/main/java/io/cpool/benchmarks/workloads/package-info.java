/** The work that a pool is given inside a measured JVM, and how it is timed. */
@NullMarked
package io.cpool.benchmarks.workloads;

import org.jspecify.annotations.NullMarked;
