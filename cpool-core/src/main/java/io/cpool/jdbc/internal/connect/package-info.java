/** Opening a connection: finding the driver, bounding its calls in time, and keeping an in-memory database alive. */
@NullMarked
package io.cpool.jdbc.internal.connect;

import org.jspecify.annotations.NullMarked;
