/** The JDBC options as one value, and a DataSource's settings. The Spring Boot starter uses them too. */
@NullMarked
package io.cpool.jdbc.internal.options;

import org.jspecify.annotations.NullMarked;
