/** The auto-configurations, and the types that applications use. The packages below this one are not API. */
@NullMarked
package io.cpool.boot;

import org.jspecify.annotations.NullMarked;
