package mpi;

import static io.drpml.Communicator.ANY_SOURCE;

import io.drpml.Communicator;
import io.drpml.Job;
import io.drpml.Operator;
import io.drpml.Primitive;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts and ends a rank, and holds the predefined handles. */
public final class MPI extends MpiBuffers {
  public static final Datatype DATATYPE_NULL = Datatype.nullType();
  public static final Datatype BYTE = Datatype.primitive("MPI_BYTE", Primitive.BYTE);
  public static final Datatype CHAR = Datatype.primitive("MPI_CHAR", Primitive.CHAR);
  public static final Datatype SHORT = Datatype.primitive("MPI_SHORT", Primitive.SHORT);
  public static final Datatype BOOLEAN = Datatype.primitive("MPI_BOOLEAN", Primitive.BOOLEAN);
  public static final Datatype INT = Datatype.primitive("MPI_INT", Primitive.INT);
  public static final Datatype LONG = Datatype.primitive("MPI_LONG", Primitive.LONG);
  public static final Datatype FLOAT = Datatype.primitive("MPI_FLOAT", Primitive.FLOAT);
  public static final Datatype DOUBLE = Datatype.primitive("MPI_DOUBLE", Primitive.DOUBLE);
  public static final Datatype PACKED = Datatype.primitive("MPI_PACKED", Primitive.BYTE);
  public static final Datatype FLOAT_COMPLEX = Datatype.complex("MPI_FLOAT_COMPLEX", FLOAT);
  public static final Datatype DOUBLE_COMPLEX = Datatype.complex("MPI_DOUBLE_COMPLEX", DOUBLE);

  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();

  public static final Datatype INT2 = Datatype.pair("MPI_2INT", Primitive.INT, int2);
  public static final Datatype SHORT_INT =
      Datatype.pair("MPI_SHORT_INT", Primitive.SHORT, shortInt);
  public static final Datatype LONG_INT = Datatype.pair("MPI_LONG_INT", Primitive.LONG, longInt);
  public static final Datatype FLOAT_INT =
      Datatype.pair("MPI_FLOAT_INT", Primitive.FLOAT, floatInt);
  public static final Datatype DOUBLE_INT =
      Datatype.pair("MPI_DOUBLE_INT", Primitive.DOUBLE, doubleInt);

  public static final Op MAX = Op.elementwise("MAX", Operator.MAX);
  public static final Op MIN = Op.elementwise("MIN", Operator.MIN);
  public static final Op SUM = Op.elementwise("SUM", Operator.SUM);
  public static final Op PROD = Op.elementwise("PROD", Operator.PRODUCT);
  public static final Op LAND = Op.elementwise("LAND", Operator.LOGICAL_AND);
  public static final Op LOR = Op.elementwise("LOR", Operator.LOGICAL_OR);
  public static final Op LXOR = Op.elementwise("LXOR", Operator.LOGICAL_XOR);
  public static final Op BAND = Op.elementwise("BAND", Operator.BITWISE_AND);
  public static final Op BOR = Op.elementwise("BOR", Operator.BITWISE_OR);
  public static final Op BXOR = Op.elementwise("BXOR", Operator.BITWISE_XOR);
  public static final Op MINLOC = Op.locating("MINLOC", false);
  public static final Op MAXLOC = Op.locating("MAXLOC", true);

  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
  public static final Errhandler ERRORS_ABORT = new Errhandler(true);
  public static final Errhandler ERRORS_RETURN = new Errhandler(false);

  public static final Request REQUEST_NULL = new Request(null);
  public static final Group GROUP_EMPTY = new Group(new int[0]);
  public static final Info INFO_NULL = new Info(null);
  public static final Info INFO_ENV = new Info();

  public static final Intracomm COMM_WORLD = new Intracomm(null);
  public static final Intracomm COMM_SELF = new Intracomm(null);

  private MPI() {}

  /** Joins the job, and returns the arguments as they are. */
  public static String[] Init(String[] args) {
    InitThread(args, THREAD_SINGLE);
    return args;
  }

  /**
   * Like {@link #Init}. Returns the level asked for; any number of threads may call at any level.
   */
  public static int InitThread(String[] args, int required) {
    if (required < THREAD_SINGLE || required > THREAD_MULTIPLE) {
      throw Errors.of(ERR_ARG, "required %s is not one of the MPI.THREAD_* levels", required);
    }
    Communicator world = Session.begin(required).job.world();
    COMM_WORLD.predefine("MPI_COMM_WORLD", world);
    COMM_SELF.predefine("MPI_COMM_SELF", world.subgroup(new int[] {world.rank()}, UNDEFINED));
    COMM_WORLD.attributes.predefine(
        Map.of(
            TAG_UB,
            Integer.MAX_VALUE,
            HOST,
            PROC_NULL,
            IO,
            ANY_SOURCE,
            WTIME_IS_GLOBAL,
            0,
            APPNUM,
            0,
            LASTUSEDCODE,
            ERR_LASTCODE,
            UNIVERSE_SIZE,
            world.size()));
    INFO_ENV.predefine(Environment.describe(args, world.size(), required));
    return required;
  }

  /** Waits until every rank has called it and all that this one sent is delivered. */
  public static void Finalize() {
    Session.end();
  }

  public static boolean isInitialized() {
    return Session.isInitialized();
  }

  public static boolean isFinalized() {
    return Session.isFinalized();
  }

  public static int queryThread() {
    return Session.current().threadLevel;
  }

  public static boolean isThreadMain() {
    return Session.current().mainThread.equals(Thread.currentThread());
  }

  /** Seconds since the rank began; in the simulator, virtual ones. */
  public static double wtime() {
    return (double) job().now().toNanos() / 1e9;
  }

  public static double wtick() {
    return 1e-9;
  }

  public static String getProcessorName() {
    return job().hostOf(job().world().rank());
  }

  public static Version getVersion() {
    return new Version();
  }

  public static String getLibVersion() {
    String version = Job.class.getPackage().getImplementationVersion();
    return version == null ? "drpml" : "drpml " + version;
  }

  /** Lets buffered sends hold as many bytes as the array has. The array itself is not written. */
  public static void attachBuffer(byte[] buffer) {
    Session.current().attach(Errors.nonNull(buffer, ERR_BUFFER, "buffer"));
  }

  /** Waits for the buffered sends, and returns the array that was attached, if any. */
  public static byte @Nullable [] detachBuffer() {
    return Session.current().detach();
  }

  /** A hook for profilers, to which the standard gives no effect of its own. */
  public static void pControl(int level, @Nullable Object detail) {}

  /** The job beneath, for its counters and settings. Open MPI's interface has no such method. */
  public static Job job() {
    return Session.current().job;
  }
}
