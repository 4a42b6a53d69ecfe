/** What the DataSources share: borrowing from a pool in the terms of JDBC. */
@NullMarked
package io.cpool.jdbc.internal.datasource;

import org.jspecify.annotations.NullMarked;
