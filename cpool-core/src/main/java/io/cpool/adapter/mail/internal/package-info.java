/** An SMTP connection that can be lent again and again. */
@NullMarked
package io.cpool.adapter.mail.internal;

import org.jspecify.annotations.NullMarked;
