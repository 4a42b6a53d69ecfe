/** Calls the adapter in the background to open, probe and close, and keeps what that shows of the server. */
@NullMarked
package io.cpool.internal.adapter;

import org.jspecify.annotations.NullMarked;
