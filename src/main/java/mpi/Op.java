package mpi;

import io.drpml.Operator;
import io.drpml.Reduction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A reduction. Ranks are always combined in their order, whether it commutes or not. */
public final class Op implements Freeable {
  private final String name;
  private final boolean commutative;

  /** Gives the reduction for a datatype, or null if there is none. It is null once freed. */
  private @Nullable Function<Datatype, @Nullable Reduction> binder;

  public Op(UserFunction function, boolean commute) {
    this("", commute, type -> new UserReduction(function, type));
    Errors.nonNull(function, MPI.ERR_ARG, "function");
  }

  private Op(String name, boolean commutative, Function<Datatype, @Nullable Reduction> binder) {
    this.name = name;
    this.commutative = commutative;
    this.binder = binder;
  }

  static Op elementwise(String name, Operator operator) {
    return predefined(
        name,
        element ->
            switch (element.form()) {
              case PLAIN ->
                  operator.isDefinedOn(element.value()) ? operator.on(element.value()) : null;
              case COMPLEX ->
                  switch (operator) {
                    case SUM -> operator.on(element.value());
                    case PRODUCT -> new ComplexProduct(element.value());
                    default -> null;
                  };
              case INDEXED -> null;
            });
  }

  static Op locating(String name, boolean greatest) {
    return predefined(
        name,
        element ->
            element.form() == Element.Form.INDEXED
                ? new Extremum(element.value(), greatest)
                : null);
  }

  private static Op predefined(String name, Function<Element, @Nullable Reduction> byElement) {
    return new Op(
        name,
        true,
        type -> {
          Element element = type.map().element();
          return element == null ? null : byElement.apply(element);
        });
  }

  public boolean isCommutative() {
    return commutative;
  }

  @Override
  public void free() {
    live();
    if (!name.isEmpty()) {
      throw Errors.of(MPI.ERR_OP, "op MPI.%s is predefined, and cannot be freed", name);
    }
    binder = null;
  }

  public boolean isNull() {
    return binder == null;
  }

  static Reduction bind(Op op, Datatype type) {
    Datatype.committedMapOf(type, "type");
    Reduction reduction = Errors.nonNull(op, MPI.ERR_OP, "op").live().apply(type);
    if (reduction == null) {
      throw Errors.of(MPI.ERR_OP, "op MPI.%s is not defined on %s", op.name, type.describe());
    }
    return reduction;
  }

  private Function<Datatype, @Nullable Reduction> live() {
    if (binder == null) {
      throw Errors.of(MPI.ERR_OP, "op was freed");
    }
    return binder;
  }
}
