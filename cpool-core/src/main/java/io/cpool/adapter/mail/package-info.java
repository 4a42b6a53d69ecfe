/** The adapter for SMTP. It needs Jakarta Mail and its implementation, Angus Mail. */
@NullMarked
package io.cpool.adapter.mail;

import org.jspecify.annotations.NullMarked;
