/** cpool, its peers and the references, each set up for the same job behind one interface. */
@NullMarked
package io.cpool.benchmarks.pools;

import org.jspecify.annotations.NullMarked;
