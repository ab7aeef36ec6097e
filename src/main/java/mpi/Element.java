package mpi;

import io.drpml.Primitive;

/**
 * What a predefined operation sees in a datatype: one value, a complex one, or one with an index.
 */
record Element(Form form, Primitive value) {
  enum Form {
    PLAIN,
    COMPLEX,
    INDEXED
  }
}
