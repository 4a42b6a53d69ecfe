/** Carries out the owner's commands: start, suspend, reconfigure, rotate, abandon and close. */
@NullMarked
package io.cpool.internal.control;

import org.jspecify.annotations.NullMarked;
