/** Arbitraries for jqwik properties. Only this package needs jqwik, which is optional. */
@NullMarked
package io.drpml.faultinject.jqwik;

import org.jspecify.annotations.NullMarked;
