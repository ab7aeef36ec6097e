package mpi;

import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What a rank of a test knows of its place. JUnit's own instance is in no job, and runs nothing.
 */
@ExtendWith(OnRanks.class)
abstract class RankTest {
  final Intracomm world = MPI.COMM_WORLD;
  final int size = OnRanks.SIZE;
  final int rank = MPI.isInitialized() ? world.getRank() : 0;
  final int next = (rank + 1) % size;
  final int previous = (rank + size - 1) % size;

  static Datatype committed(Datatype type) {
    type.commit();
    return type;
  }
}
