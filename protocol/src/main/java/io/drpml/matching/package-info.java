/** MPI's matching rules, over envelopes alone. Knows nothing of links or data. */
@NullMarked
package io.drpml.matching;

import org.jspecify.annotations.NullMarked;
