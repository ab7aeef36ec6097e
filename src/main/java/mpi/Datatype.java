package mpi;

import io.drpml.Layout;
import io.drpml.Primitive;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a buffer make up one item of a message.
 *
 * <p>Sizes, bounds and extents are given in elements of the primitive that the type was built from,
 * and for structs and pairs in bytes. The arguments of {@code createHVector}, {@code
 * createHIndexed}, {@code createStruct} and {@code createResized} are always bytes.
 */
public final class Datatype implements Freeable, Cloneable {
  private static final Attributes.Keys KEYS = new Attributes.Keys();

  private final boolean predefined;
  private final Attributes attributes = new Attributes(KEYS);

  /** The size of an item if items follow each other with no gap from byte zero on, and else -1. */
  private final long denseBytes;

  private @Nullable TypeMap map;
  private boolean committed;
  private String name;

  private Datatype(String name, @Nullable TypeMap map) {
    this.name = name;
    this.map = map;
    predefined = !name.isEmpty();
    committed = predefined;
    denseBytes = map != null && map.layout().isContiguous() ? map.layout().size() : -1;
  }

  static Datatype nullType() {
    return new Datatype("MPI_DATATYPE_NULL", null);
  }

  static Datatype primitive(String name, Primitive primitive) {
    return new Datatype(name, TypeMap.of(primitive));
  }

  static Datatype complex(String name, Datatype part) {
    TypeMap both = createContiguous(2, part).map();
    return new Datatype(name, both.seenAs(new Element(Element.Form.COMPLEX, both.base())));
  }

  static Datatype pair(String name, Primitive value, Struct fields) {
    return new Datatype(
        name, fields.getType().map().seenAs(new Element(Element.Form.INDEXED, value)));
  }

  public static Datatype createContiguous(int count, Datatype oldType) {
    Errors.count(count, "count");
    return repeat(oldType, old -> Layout.contiguous(count, old));
  }

  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) {
    Errors.count(count, "count");
    return repeat(oldType, old -> Layout.vector(count, blockLength, stride, old));
  }

  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) {
    Errors.count(count, "count");
    return repeat(oldType, old -> Layout.hvector(count, blockLength, stride, old));
  }

  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
    int[] places = forBlocks(blockLengths, displacements);
    return repeat(oldType, old -> Layout.indexed(blockLengths, places, old));
  }

  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
    long[] offsets = Arrays.stream(forBlocks(blockLengths, displacements)).asLongStream().toArray();
    return repeat(oldType, old -> Layout.hindexed(blockLengths, offsets, old));
  }

  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) {
    long[] offsets = Arrays.stream(forBlocks(blockLengths, displacements)).asLongStream().toArray();
    List<TypeMap> fields =
        Arrays.stream(Errors.nonNull(types, MPI.ERR_ARG, "types"))
            .limit(blockLengths.length)
            .map(type -> mapOf(type, "one of types"))
            .toList();
    return derive(() -> TypeMap.struct(blockLengths, offsets, fields));
  }

  public static Datatype createResized(Datatype oldType, int lb, int extent) {
    return derive(() -> mapOf(oldType, "oldType").resizedTo(lb, extent));
  }

  public int getSize() {
    return inBaseElements(map().layout().size());
  }

  public int getLb() {
    return inBaseElements(map().layout().lowerBound());
  }

  public int getExtent() {
    return inBaseElements(map().layout().extent());
  }

  public int getTrueLb() {
    return inBaseElements(map().layout().firstByte());
  }

  public int getTrueExtent() {
    return inBaseElements(map().layout().endByte() - map().layout().firstByte());
  }

  /** Makes the type usable in messages. */
  public void commit() {
    map();
    committed = true;
  }

  /** Operations under way, and types made from this one, are not affected. */
  @Override
  public void free() {
    map();
    if (predefined) {
      throw Errors.of(MPI.ERR_TYPE, "the datatype %s is predefined, and cannot be freed", name);
    }
    map = null;
  }

  public boolean isNull() {
    return map == null;
  }

  public Datatype dup() {
    Datatype copy = new Datatype("", map());
    copy.committed = committed;
    attributes.copyTo(copy.attributes);
    return copy;
  }

  @Override
  public Datatype clone() {
    return dup();
  }

  public void setName(String name) {
    this.name = Errors.nonNull(name, MPI.ERR_ARG, "name");
  }

  public String getName() {
    return name;
  }

  public static int createKeyval() {
    return KEYS.create();
  }

  public static void freeKeyval(int keyval) {
    KEYS.free(keyval);
  }

  public void setAttr(int keyval, @Nullable Object value) {
    attributes.set(keyval, value);
  }

  public @Nullable Object getAttr(int keyval) {
    return attributes.get(keyval);
  }

  public void deleteAttr(int keyval) {
    attributes.delete(keyval);
  }

  TypeMap map() {
    return mapOf(this, "the datatype");
  }

  long denseBytes() {
    return denseBytes;
  }

  /** The type as an error names it. */
  String describe() {
    return name.isEmpty() ? "a derived datatype" : name;
  }

  static TypeMap mapOf(Datatype type, String argument) {
    TypeMap map = Errors.nonNull(type, MPI.ERR_TYPE, argument).map;
    if (map == null) {
      throw Errors.of(MPI.ERR_TYPE, "%s is MPI.DATATYPE_NULL, or was freed", argument);
    }
    return map;
  }

  static TypeMap committedMapOf(Datatype type, String argument) {
    TypeMap map = mapOf(type, argument);
    if (!type.committed) {
      throw Errors.of(MPI.ERR_TYPE, "%s has not been committed", argument);
    }
    return map;
  }

  private int inBaseElements(long bytes) {
    return Status.intOrUndefined(bytes / map().base().bytes());
  }

  /** As in C, there may be more displacements than blocks. */
  private static int[] forBlocks(int[] blockLengths, int[] displacements) {
    int blocks = Errors.nonNull(blockLengths, MPI.ERR_ARG, "blockLengths").length;
    int given = Errors.nonNull(displacements, MPI.ERR_ARG, "displacements").length;
    return Arrays.copyOf(displacements, Math.min(blocks, given));
  }

  private static Datatype repeat(Datatype oldType, UnaryOperator<Layout> copies) {
    TypeMap old = mapOf(oldType, "oldType");
    return derive(() -> old.repeatedAs(copies.apply(old.layout())));
  }

  private static Datatype derive(Supplier<TypeMap> map) {
    return new Datatype("", Errors.call(map));
  }
}
