package io.cpool.internal.text;

import java.util.regex.Pattern;

/** Tells an application's own code from that of the JDK, the pool and well-known libraries. */
public final class Frames {
    private static final Pattern PLUMBING = Pattern.compile("""
            io\\.cpool\\.(((jdbc\\.|boot\\.)?internal|adapter)\\.|((Keyed)?ConnectionPool|PoolEntry|SingleConnection|jdbc\\.\\w+(DataSource|Factory))\\b)
            |(javax?|jakarta|jdk|(com\\.)?sun|kotlinx?|scala|groovy|oracle|redis\\.clients|reactor|okhttp3|okio|feign|retrofit2
              |liquibase|tools\\.jackson|software\\.amazon|ch\\.qos|net\\.(ttddyy|bytebuddy)
              |com\\.(mysql|microsoft\\.sqlserver|p6spy|fasterxml|google\\.common|github\\.benmanes)
              |io\\.(opentelemetry|micrometer|netty|undertow|grpc|lettuce|github\\.resilience4j)
              |org\\.(springframework|hibernate|jooq|jdbi|mybatis|apache|eclipse|postgresql|mariadb|h2|sqlite|flywaydb
                |slf4j|aspectj|jboss|xnio|glassfish|quartz|codehaus))\\.
            |.*\\$(\\$SpringCGLIB|HibernateProxy)""", Pattern.COMMENTS);

    private Frames() {}

    public static boolean isApplication(String className) {
        return !PLUMBING.matcher(className).lookingAt();
    }
}
