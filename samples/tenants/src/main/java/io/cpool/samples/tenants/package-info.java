/** Notes in a database for each tenant, under one ceiling of connections. */
@NullMarked
package io.cpool.samples.tenants;

import org.jspecify.annotations.NullMarked;
