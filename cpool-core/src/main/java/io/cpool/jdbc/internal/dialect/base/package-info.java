/** What every dialect implements, and the tools that they share for talking to a driver. */
@NullMarked
package io.cpool.jdbc.internal.dialect.base;

import org.jspecify.annotations.NullMarked;
