/** The command {@code run drills}: outages, played side by side on cpool and its peers. */
@NullMarked
package io.cpool.benchmarks.drills;

import org.jspecify.annotations.NullMarked;
