package io.cpool.internal.engine;

/** A cache line of nothing, laid out before a subclass's fields, so that cores using neighbours do not collide. */
abstract class Padding {
    int p0;
    long p1, p2, p3, p4, p5, p6, p7;
}
