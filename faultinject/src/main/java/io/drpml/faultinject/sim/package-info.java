/** A network in virtual time that runs the production engine. Has no threads and reads no clock. */
@NullMarked
package io.drpml.faultinject.sim;

import org.jspecify.annotations.NullMarked;
