/** Turns figures into tables and a chart, and puts them into the manual. */
@NullMarked
package io.cpool.benchmarks.report;

import org.jspecify.annotations.NullMarked;
