/** One connection of the driver's from set-up to close: what its borrower changed, and undoing that on return. */
@NullMarked
package io.cpool.jdbc.internal.session;

import org.jspecify.annotations.NullMarked;
