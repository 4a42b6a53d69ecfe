/** Makes Boot's {@code JavaMailSender} send through a pool. */
@NullMarked
package io.cpool.boot.internal.mail;

import org.jspecify.annotations.NullMarked;
