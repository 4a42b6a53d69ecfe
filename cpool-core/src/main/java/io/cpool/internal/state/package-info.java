/** What the pool has been told: the policy in force, the ceiling, and whether to run. */
@NullMarked
package io.cpool.internal.state;

import org.jspecify.annotations.NullMarked;
