package io.cpool.boot.internal.properties;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * {@code cpool.mail.*}.
 *
 * @param enabled Whether Boot's JavaMailSender sends through a pool named "mail", which is built from the spring.mail properties.
 */
public record MailProperties(@DefaultValue("false") boolean enabled) {}
