/** Tells ahead-of-time processing what the starter and the JDBC adapter reach by reflection. */
@NullMarked
package io.cpool.boot.internal.aot;

import org.jspecify.annotations.NullMarked;
