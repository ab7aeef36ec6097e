package io.drpml.bootstrap;

import java.io.IOException;

/** Where the ranks of a job meet, to agree on a secret and to swap cards. */
interface Venue {
  Roster meet(Meeting meeting) throws IOException, InterruptedException;
}
