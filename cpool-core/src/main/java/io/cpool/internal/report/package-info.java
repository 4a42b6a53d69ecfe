/** Answers questions about the pool: its counts, its holders, its health, and why a borrow failed. */
@NullMarked
package io.cpool.internal.report;

import org.jspecify.annotations.NullMarked;
