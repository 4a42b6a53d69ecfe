/** What every adapter may share: masking secrets, keeping outside text to one line, and time limits as numbers. */
@NullMarked
package io.cpool.internal.text;

import org.jspecify.annotations.NullMarked;
