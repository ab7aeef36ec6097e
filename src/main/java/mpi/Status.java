package mpi;

/** What is known of a message, or of the end of a request. */
public final class Status {
  private final int source;
  private final int tag;
  private long bytes;
  private boolean cancelled;
  private int index;

  Status(int source, int tag, long bytes) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
  }

  Status(io.drpml.Status message) {
    this(message.source(), message.tag(), message.bytes());
  }

  /** For a request that is null or not active. */
  static Status empty() {
    return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
  }

  static Status fromNoProcess() {
    return new Status(MPI.PROC_NULL, MPI.ANY_TAG, 0);
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  /** Always {@code MPI.SUCCESS}: an operation that fails throws, and gives no status. */
  public int getError() {
    return MPI.SUCCESS;
  }

  /** The place of the request in the array that was waited on or tested. */
  public int getIndex() {
    return index;
  }

  /** The items in the message, or {@code MPI.UNDEFINED} if it ends within one. */
  public int getCount(Datatype datatype) {
    long size = signatureOf(datatype).bytes;
    if (size == 0) {
      return 0;
    }
    return bytes % size == 0 ? intOrUndefined(bytes / size) : MPI.UNDEFINED;
  }

  /** The primitives in the message, or {@code MPI.UNDEFINED} if it ends within one. */
  public int getElements(Datatype datatype) {
    return intOrUndefined(getElementsX(datatype).getCount());
  }

  public Count getElementsX(Datatype datatype) {
    return new Count(signatureOf(datatype).elementsIn(bytes));
  }

  public void setElements(Datatype datatype, int count) {
    setElementsX(datatype, new Count(count));
  }

  public void setElementsX(Datatype datatype, Count count) {
    long elements = Errors.nonNull(count, MPI.ERR_COUNT, "count").getCount();
    if (elements < 0) {
      throw Errors.of(MPI.ERR_COUNT, "count %s is negative", elements);
    }
    bytes = signatureOf(datatype).bytesOf(elements);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  public void setCancelled(boolean flag) {
    cancelled = flag;
  }

  Status at(int place) {
    index = place;
    return this;
  }

  static int intOrUndefined(long value) {
    return value == (int) value ? (int) value : MPI.UNDEFINED;
  }

  private static Signature signatureOf(Datatype datatype) {
    return Datatype.mapOf(datatype, "datatype").signature();
  }
}
