/** The command {@code run speed}: it reads the options and starts a JVM for each measurement. */
@NullMarked
package io.cpool.benchmarks.speed;

import org.jspecify.annotations.NullMarked;
