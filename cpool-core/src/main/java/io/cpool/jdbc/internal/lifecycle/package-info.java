/** The steps that the pool asks of the adapter: create, validate, clean up, close. It joins the other packages. */
@NullMarked
package io.cpool.jdbc.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
