/** Borrowing and returning, as the caller's thread runs them. */
@NullMarked
package io.cpool.internal.borrow;

import org.jspecify.annotations.NullMarked;
