/** The command {@code run cleanup}: what a clean JDBC connection costs on real servers. */
@NullMarked
package io.cpool.benchmarks.cleanup;

import org.jspecify.annotations.NullMarked;
