/** A Spring Data JPA application on cpool and on HikariCP, with a network's delay before the server. */
@NullMarked
package io.cpool.benchmarks.transactions;

import org.jspecify.annotations.NullMarked;
