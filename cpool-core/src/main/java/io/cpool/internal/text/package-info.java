/** Makes text from outside safe to show: masks secrets, and keeps it to one line. Adapters share it. */
@NullMarked
package io.cpool.internal.text;

import org.jspecify.annotations.NullMarked;
