package mpi;

import com.google.common.math.LongMath;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator: a group of ranks, and a context in which their messages match. */
public abstract class Comm extends CollectiveCalls implements Freeable, Cloneable {
  /** For {@link Intracomm#splitType}: the ranks on one host. */
  public static final int TYPE_SHARED = 0;

  private static final Attributes.Keys KEYS = new Attributes.Keys();

  final Attributes attributes = new Attributes(KEYS);

  private boolean predefined;
  private String name = "";
  private Errhandler errhandler = MPI.ERRORS_ARE_FATAL;
  private Info hints = new Info();
  private @Nullable Request request;

  Comm(@Nullable Communicator communicator) {
    this.communicator = communicator;
  }

  public final int getRank() {
    return live().rank();
  }

  public final int getSize() {
    return live().size();
  }

  public final Group getGroup() {
    return new Group(IntStream.range(0, getSize()).map(live()::jobRank).toArray());
  }

  /** Always false, since there are no intercommunicators. */
  public final boolean isInter() {
    live();
    return false;
  }

  /** {@code MPI.IDENT}, {@code MPI.CONGRUENT}, {@code MPI.SIMILAR} or {@code MPI.UNEQUAL}. */
  public static int compare(Comm comm1, Comm comm2) {
    int groups =
        Group.compare(
            Errors.nonNull(comm1, MPI.ERR_COMM, "comm1").getGroup(),
            Errors.nonNull(comm2, MPI.ERR_COMM, "comm2").getGroup());
    return groups == MPI.IDENT && comm1 != comm2 ? MPI.CONGRUENT : groups;
  }

  /** The same ranks, attributes and hints in a new context. It sends nothing. */
  public abstract Comm dup();

  /** Like {@link #dup}, which never waits; so {@link #getRequest} has ended already. */
  public abstract Comm iDup();

  public abstract Comm dupWithInfo(Info info);

  @Override
  public abstract Comm clone();

  /** The request of the {@link #iDup} that made this communicator, or null. */
  public final @Nullable Request getRequest() {
    return request;
  }

  /** Operations under way finish. */
  @Override
  public final void free() {
    Communicator freed = live();
    if (predefined) {
      throw Errors.of(MPI.ERR_COMM, "the communicator %s is predefined, and cannot be freed", name);
    }
    communicator = null;
    Errors.run(freed::free);
  }

  /** Whether it was freed, or made by a call that left this rank out. */
  public final boolean isNull() {
    return communicator == null;
  }

  /** Ends every rank of the job, with this exit status. */
  public final void abort(int errorcode) {
    MPI.job().abort(errorcode);
  }

  public final void setName(String name) {
    live();
    this.name = Errors.nonNull(name, MPI.ERR_ARG, "name");
  }

  public final String getName() {
    live();
    return name;
  }

  public final void setInfo(Info info) {
    live();
    hints = Errors.nonNull(info, MPI.ERR_INFO, "info").isNull() ? new Info() : info.dup();
  }

  public final Info getInfo() {
    live();
    return hints.dup();
  }

  public final void setErrhandler(Errhandler errhandler) {
    live();
    this.errhandler = Errors.nonNull(errhandler, MPI.ERR_ARG, "errhandler");
  }

  public final Errhandler getErrhandler() {
    live();
    return errhandler;
  }

  /** Aborts the job, unless the handler is {@code MPI.ERRORS_RETURN}. */
  public final void callErrhandler(int errorCode) {
    if (getErrhandler().aborts) {
      abort(errorCode);
    }
  }

  public static int createKeyval() {
    return KEYS.create();
  }

  public static void freeKeyval(int keyval) {
    KEYS.free(keyval);
  }

  public final void setAttr(int keyval, @Nullable Object value) {
    live();
    attributes.set(keyval, value);
  }

  /** The value, or null if there is none. */
  public final @Nullable Object getAttr(int keyval) {
    live();
    return attributes.get(keyval);
  }

  public final void deleteAttr(int keyval) {
    live();
    attributes.delete(keyval);
  }

  /** Packs items into the array from a position on, and returns the position after them. */
  public final int pack(
      @Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position) {
    MessageBuffer items = Role.INPUT.of(inbuf, incount, type);
    items.copyTo(packed(outbuf, "outbuf", position, items.bytes()));
    return position + (int) items.bytes();
  }

  /** Unpacks items from a position of the array, and returns the position after them. */
  public final int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type) {
    MessageBuffer items = Role.OUTPUT.of(outbuf, outcount, type);
    packed(inbuf, "inbuf", position, items.bytes()).copyTo(items);
    return position + (int) items.bytes();
  }

  /** The bytes that {@link #pack} takes for so many items. */
  public final int packSize(int incount, Datatype type) {
    long size = Datatype.mapOf(type, "type").layout().size();
    return Status.intOrUndefined(
        LongMath.saturatedMultiply(Errors.count(incount, "incount"), size));
  }

  final void predefine(String standardName, Communicator standard) {
    predefined = true;
    name = standardName;
    communicator = standard;
  }

  /** A communicator made from this one, which passes on its error handler. */
  final Intracomm child(@Nullable Communicator made) {
    Intracomm child = new Intracomm(made);
    ((Comm) child).errhandler = errhandler;
    return child;
  }

  final Intracomm duplicate(Info info, @Nullable Request making) {
    Errors.nonNull(info, MPI.ERR_INFO, "info");
    Intracomm copy = child(Errors.call(live()::duplicate));
    attributes.copyTo(copy.attributes);
    copy.setInfo(info);
    ((Comm) copy).request = making;
    return copy;
  }

  private static MessageBuffer packed(byte[] array, String name, int position, long bytes) {
    int length = Errors.nonNull(array, MPI.ERR_BUFFER, name).length;
    if (position < 0 || position > length - bytes) {
      throw Errors.of(
          position < 0 ? MPI.ERR_ARG : MPI.ERR_TRUNCATE,
          "%s bytes at position %s overrun %s, which has %s",
          bytes,
          position,
          name,
          length);
    }
    return MessageBuffer.of(array).slice(position, bytes);
  }
}
