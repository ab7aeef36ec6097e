package mpi;

import com.google.common.math.LongMath;
import io.drpml.Layout;
import io.drpml.MessageBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a call's buffer, count and datatype are for. It checks them, naming them as the call does,
 * and turns them into a {@link MessageBuffer}.
 */
enum Role {
  DATA("buf", "count", "type", false),
  PLACE("buf", "count", "type", true),
  SEND("sendbuf", "sendcount", "sendtype", false),
  RECEIVE("recvbuf", "recvcount", "recvtype", true),
  OPERAND("sendbuf", "count", "type", false),
  RESULT("recvbuf", "count", "type", true),
  INPUT("inbuf", "count", "type", false),
  OUTPUT("outbuf", "count", "type", true);

  private final String bufferName;
  private final String countName;
  private final String typeName;
  private final boolean written;

  Role(String bufferName, String countName, String typeName, boolean written) {
    this.bufferName = bufferName;
    this.countName = countName;
    this.typeName = typeName;
    this.written = written;
  }

  /** The first items of the buffer. */
  MessageBuffer of(@Nullable Object buffer, int count, Datatype type) {
    return at(buffer, 0, count, type);
  }

  /** For each rank so many items, one part after the other. */
  List<MessageBuffer> parts(@Nullable Object buffer, int count, Datatype type, int ranks) {
    long stride = times(count, type);
    return forRanks(
        ranks, rank -> at(buffer, LongMath.saturatedMultiply(rank, stride), count, type));
  }

  /** For each rank its count of items, at a displacement in items. */
  List<MessageBuffer> parts(
      @Nullable Object buffer, int[] counts, int[] displs, Datatype type, int ranks) {
    checkTables(counts, displs, ranks);
    return forRanks(ranks, rank -> at(buffer, times(displs[rank], type), counts[rank], type));
  }

  /** For each rank its count of items of its type, at a displacement in bytes. */
  List<MessageBuffer> parts(
      @Nullable Object buffer, int[] counts, int[] displs, Datatype[] types, int ranks) {
    checkTables(counts, displs, ranks);
    checkLength(Errors.nonNull(types, MPI.ERR_ARG, typeName).length, typeName, ranks);
    return forRanks(ranks, rank -> at(buffer, displs[rank], counts[rank], types[rank]));
  }

  static void checkLength(int length, String name, int ranks) {
    if (length < ranks) {
      throw Errors.of(
          MPI.ERR_ARG, "%s has %s entries, but there are %s ranks", name, length, ranks);
    }
  }

  private MessageBuffer at(@Nullable Object buffer, long originByte, int count, Datatype type) {
    Layout item = Datatype.committedMapOf(type, typeName).layout();
    if (Errors.count(count, countName) == 0 || item.size() == 0) {
      return MessageBuffer.empty();
    }
    try {
      MessageBuffer all = MessageBuffer.ofAll(Errors.nonNull(buffer, MPI.ERR_BUFFER, bufferName));
      if (written && all.isReadOnly()) {
        throw Errors.of(MPI.ERR_BUFFER, "%s is read-only", bufferName);
      }
      long dense = type.denseBytes();
      return dense >= 0 && dense <= Integer.MAX_VALUE && originByte >= 0
          ? all.slice(originByte, count * dense)
          : all.withLayoutAt(originByte, Layout.contiguous(count, item));
    } catch (IllegalArgumentException e) {
      throw Errors.of(
          MPI.ERR_BUFFER,
          "%s cannot hold %s %s of %s: %s",
          bufferName,
          countName,
          count,
          type.describe(),
          e.getMessage());
    }
  }

  private long times(int items, Datatype type) {
    return LongMath.saturatedMultiply(items, Datatype.mapOf(type, typeName).layout().extent());
  }

  private void checkTables(int[] counts, int[] displs, int ranks) {
    checkLength(Errors.nonNull(counts, MPI.ERR_COUNT, countName).length, countName, ranks);
    checkLength(Errors.nonNull(displs, MPI.ERR_ARG, "displs").length, "displs", ranks);
  }

  private static List<MessageBuffer> forRanks(int ranks, IntFunction<MessageBuffer> part) {
    return IntStream.range(0, ranks).mapToObj(part).toList();
  }
}
