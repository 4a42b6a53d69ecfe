/** Defines the pool beans, keeps the list of the application's pools, and starts and stops them. */
@NullMarked
package io.cpool.boot.internal.registry;

import org.jspecify.annotations.NullMarked;
