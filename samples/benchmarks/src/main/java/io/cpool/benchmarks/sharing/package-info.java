/** A web application whose requests keep their connection, with {@code share-idle} and on HikariCP. */
@NullMarked
package io.cpool.benchmarks.sharing;

import org.jspecify.annotations.NullMarked;
