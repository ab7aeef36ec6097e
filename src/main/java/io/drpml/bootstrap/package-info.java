/** How ranks learn their place in a job and each other's addresses. */
@NullMarked
package io.drpml.bootstrap;

import org.jspecify.annotations.NullMarked;
