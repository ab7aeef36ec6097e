package mpi;

/** A handle that a program gives up when it is done with it. */
public interface Freeable {
  void free();
}
