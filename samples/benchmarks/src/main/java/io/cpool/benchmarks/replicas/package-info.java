/** What it costs that a read sees every earlier write, on real primaries with two replicas each. */
@NullMarked
package io.cpool.benchmarks.replicas;

import org.jspecify.annotations.NullMarked;
