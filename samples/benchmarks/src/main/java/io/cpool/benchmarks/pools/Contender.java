package io.cpool.benchmarks.pools;

import io.cpool.benchmarks.nulldriver.NullDriver;
import java.util.Locale;

/** The pools that are compared, and the references that they are held against. */
public enum Contender {
    CPOOL("cpool"),
    HIKARI("HikariCP"),
    AGROAL("Agroal"),
    /** DBCP in JDBC rows, and otherwise commons-pool2, on which DBCP is built. */
    COMMONS("commons-pool2"),
    STORMPOT("Stormpot"),
    /** The least that a pool can do: one clock read and two uncontended CASes. */
    LIMIT("clock and two CASes"),
    SEMAPHORE("fair semaphore");

    public final String label;

    Contender(String label) {
        this.label = label;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isReference() {
        return this == LIMIT || this == SEMAPHORE;
    }

    /** Returns a pool with all of its connections open and idle. */
    public Pool open(Setup setup) throws Exception {
        if (setup.url().equals(NullDriver.URL)) {
            NullDriver.register();
        }
        Pool pool = switch (this) {
            case CPOOL -> setup.jdbc() ? JdbcPools.cpool(setup) : ObjectPools.cpool(setup);
            case HIKARI -> JdbcPools.hikari(setup);
            case AGROAL -> JdbcPools.agroal(setup);
            case COMMONS -> setup.jdbc() ? JdbcPools.dbcp(setup) : ObjectPools.commons(setup);
            case STORMPOT -> new StormpotPool(setup);
            case SEMAPHORE -> ObjectPools.semaphore(setup);
            case LIMIT -> ObjectPools.none();
        };
        for (Object borrowed : pool.borrow(setup.size())) {
            pool.release(borrowed);
        }
        // Packs the pool's objects together as a long-running server's are, which brings out any false sharing.
        System.gc();
        return pool;
    }
}
