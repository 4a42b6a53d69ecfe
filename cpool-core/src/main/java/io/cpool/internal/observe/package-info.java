/** Tells listeners, the log and Flight Recorder what happened. */
@NullMarked
package io.cpool.internal.observe;

import org.jspecify.annotations.NullMarked;
