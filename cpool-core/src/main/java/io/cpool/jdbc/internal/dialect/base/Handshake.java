package io.cpool.jdbc.internal.dialect.base;

import java.sql.Driver;
import java.util.Properties;
import java.util.regex.Pattern;

/** A connect that is about to be made, and should take no more than this many milliseconds. */
public final class Handshake {
    private final Driver driver;
    private final String url;
    private final Properties properties;
    private final int millis;

    /** The properties are those that the driver will get. {@link #offer} adds to them. */
    public Handshake(Driver driver, String url, Properties properties, int millis) {
        this.driver = driver;
        this.url = url;
        this.properties = properties;
        this.millis = millis;
    }

    public Driver driver() {
        return driver;
    }

    public String url() {
        return url;
    }

    public int millis() {
        return millis;
    }

    /** Says whether the URL or the name of a property has this word in it, in any letter case. */
    public boolean mentions(String word) {
        return (url + properties.keySet()).matches("(?i).*" + Pattern.quote(word) + ".*");
    }

    /** Sets a property unless the user has. Returns whether it did. */
    public boolean offer(String name, int value) {
        boolean taken = properties.stringPropertyNames().stream().anyMatch(name::equalsIgnoreCase)
                || Pattern.compile("(?i)[?&;(,]\\s*" + Pattern.quote(name) + "\\s*=")
                        .matcher(url)
                        .find();
        if (!taken) {
            properties.setProperty(name, Integer.toString(value));
        }
        return !taken;
    }

    /** For a driver that would look the password up as a part of the host's name. */
    public static String refuseUserInfo(String url, String scheme) {
        if (url.matches("jdbc:" + scheme + ":[\\w:]*//[^?]*@.*")) {
            throw new IllegalArgumentException(
                    "A jdbc:" + scheme + ": URL takes no user:password@ part. Set username and password instead");
        }
        return url;
    }

    /** Rounds up, and stays below what overflows when a driver turns it back into milliseconds. */
    public static int seconds(int millis) {
        return Math.min((millis - 1) / 1000 + 1, Integer.MAX_VALUE / 1000);
    }
}
