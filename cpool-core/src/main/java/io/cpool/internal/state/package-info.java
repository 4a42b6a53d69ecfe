/** The bounds that every part works within: the policy in force, the ceiling, and whether the pool runs. */
@NullMarked
package io.cpool.internal.state;

import org.jspecify.annotations.NullMarked;
