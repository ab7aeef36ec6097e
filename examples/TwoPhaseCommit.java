import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;

/**
 * Two-phase commit, with its well-known flaw left in for the simulator to find: {@code bin/drpml
 * sim --crashes examples/TwoPhaseCommit.java}. Rank 0 coordinates. A participant that loses it
 * after voting may not decide alone, so it waits to hear from another, who may be waiting too.
 */
public final class TwoPhaseCommit {
  private static final int COORDINATOR = 0;
  private static final int PREPARE = 1;
  private static final int VOTE = 2;
  private static final int DECISION = 3;
  private static final int ABORT = 0;
  private static final int COMMIT = 1;

  private TwoPhaseCommit() {}

  public static void main(String[] args) {
    try (Job job = Job.join()) {
      Communicator world = job.world();
      int decision = world.rank() == COORDINATOR ? coordinate(world) : participate(world);
      tellParticipants(world, DECISION, decision);
      System.out.println("Rank " + world.rank() + (decision == COMMIT ? " commits" : " aborts"));
    } catch (PeerFailedException e) {
      // The close found that a rank left before it was told, which then no longer matters.
    }
  }

  private static int coordinate(Communicator world) {
    tellParticipants(world, PREPARE, COMMIT);
    int decision = COMMIT;
    for (int rank = 1; rank < world.size(); rank++) {
      try {
        decision = Math.min(decision, receive(world, rank, VOTE));
      } catch (PeerFailedException e) {
        decision = ABORT;
      }
    }
    return decision;
  }

  private static int participate(Communicator world) {
    try {
      receive(world, COORDINATOR, PREPARE);
      world.send(MessageBuffer.of(new int[] {COMMIT}), COORDINATOR, VOTE);
    } catch (PeerFailedException e) {
      return ABORT;
    }
    try {
      return receive(world, Communicator.ANY_SOURCE, DECISION);
    } catch (PeerFailedException e) {
      throw new IllegalStateException("No one is left who knows the decision", e);
    }
  }

  private static void tellParticipants(Communicator world, int tag, int value) {
    for (int rank = 1; rank < world.size(); rank++) {
      try {
        if (rank != world.rank()) {
          world.send(MessageBuffer.of(new int[] {value}), rank, tag);
        }
      } catch (PeerFailedException e) {
        // The others still need to hear it.
      }
    }
  }

  private static int receive(Communicator world, int source, int tag) {
    int[] value = new int[1];
    world.recv(MessageBuffer.of(value), source, tag);
    return value[0];
  }
}
