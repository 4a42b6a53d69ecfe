/** Setting up a DataSource's replicas, and telling which of its connections' transactions are reads. */
@NullMarked
package io.cpool.boot.internal.replicas;

import org.jspecify.annotations.NullMarked;
