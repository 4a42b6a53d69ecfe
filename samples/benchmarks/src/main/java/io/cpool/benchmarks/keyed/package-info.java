/** The command that measures the keyed pool beside commons-pool2. */
@NullMarked
package io.cpool.benchmarks.keyed;

import org.jspecify.annotations.NullMarked;
