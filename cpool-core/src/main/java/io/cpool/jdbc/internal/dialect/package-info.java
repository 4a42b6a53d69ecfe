/** The list of dialects, and each dialect that fits in one class. Larger ones have a package below this. */
@NullMarked
package io.cpool.jdbc.internal.dialect;

import org.jspecify.annotations.NullMarked;
