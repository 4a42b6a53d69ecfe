package io.cpool.adapter.jedis.internal;

import io.cpool.internal.text.Secrets;
import java.security.cert.CertificateException;
import java.util.Properties;
import java.util.regex.Pattern;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisValidationException;

/** Says which failures to connect are permanent, and keeps the password out of them. */
public final class LoginFailures {
    private static final int MOST_CAUSES = 16;
    private static final Pattern REFUSAL =
            Pattern.compile("DENIED |ERR (DB index|invalid DB index|SELECT is not allowed"
                    + "|invalid (username-)?password|AUTH |Client sent AUTH|unknown command"
                    + "|wrong number of arguments for 'auth')");

    /** A masked copy has lost the types that the verdict rests on. */
    private static final class Masked extends JedisException {
        private static final long serialVersionUID = 1L;

        private final boolean permanent;

        Masked(Throwable copy, boolean permanent) {
            super(copy.getMessage(), copy.getCause());
            this.permanent = permanent;
        }
    }

    private LoginFailures() {}

    public static boolean isPermanent(Throwable failure) {
        Throwable link = failure;
        for (int i = 0; link != null && i < MOST_CAUSES; i++, link = link.getCause()) {
            if (link instanceof Masked masked) {
                return masked.permanent;
            }
            if (link instanceof JedisAccessControlException
                    || link instanceof JedisValidationException
                    || link instanceof CertificateException
                    || (link instanceof JedisDataException
                            && REFUSAL.matcher(String.valueOf(link.getMessage()))
                                    .lookingAt())) {
                return true;
            }
        }
        return false;
    }

    /** A server that does not know a command quotes its arguments, those of AUTH too. */
    @SuppressWarnings("ReferenceEquality")
    public static RuntimeException masked(RuntimeException failure, JedisClientConfig config) {
        Throwable copy = secretsOf(config).mask(failure);
        if (copy == failure && !quotesArguments(failure)) {
            return failure;
        }
        // The quote may be cut short, or be of a password that a provider has since withdrawn.
        return new Masked(
                quotesArguments(failure)
                        ? new Exception(String.valueOf(copy.getMessage()).replaceFirst("(?s), with args .*", ""))
                        : copy,
                isPermanent(failure));
    }

    private static boolean quotesArguments(Throwable failure) {
        return String.valueOf(failure.getMessage()).contains(", with args ");
    }

    private static Secrets secretsOf(JedisClientConfig config) {
        try {
            String password = config.getPassword();
            if (password == null) {
                return Secrets.BY_FORM;
            }
            var known = new Properties();
            known.setProperty("password", password);
            return new Secrets("", known);
        } catch (RuntimeException providerFailed) {
            return Secrets.BY_FORM;
        }
    }
}
