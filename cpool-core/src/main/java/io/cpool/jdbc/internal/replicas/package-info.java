/** Choosing the server for a read: a replica that is known to have what the read must see, or else the primary. */
@NullMarked
package io.cpool.jdbc.internal.replicas;

import org.jspecify.annotations.NullMarked;
