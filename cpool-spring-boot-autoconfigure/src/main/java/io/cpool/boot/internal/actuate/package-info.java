/** Shows the registry's pools in Actuator: {@code cpool} and {@code db} health, and the endpoint. */
@NullMarked
package io.cpool.boot.internal.actuate;

import org.jspecify.annotations.NullMarked;
