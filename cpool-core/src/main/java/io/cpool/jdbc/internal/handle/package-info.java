/**
 * The JDBC objects that a borrower holds. They report to the session, and die with the borrow. The build writes their
 * {@code Forwarding} subclasses, by {@code src/build/java/GenerateForwarding.java}.
 */
@NullMarked
package io.cpool.jdbc.internal.handle;

import org.jspecify.annotations.NullMarked;
