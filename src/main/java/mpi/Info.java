package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, as keys and values in the order set. drpml keeps them and acts on none. */
public final class Info implements Freeable, Cloneable {
  private @Nullable Map<String, String> entries;

  public Info() {
    this(new LinkedHashMap<>());
  }

  Info(@Nullable Map<String, String> entries) {
    this.entries = entries;
  }

  public synchronized void set(String key, String value) {
    live().put(checkKey(key), checkText(value, "value", MPI.MAX_INFO_VAL, MPI.ERR_INFO_VALUE));
  }

  /** The value, or null if the key is not set. */
  public synchronized @Nullable String get(String key) {
    return live().get(checkKey(key));
  }

  public synchronized void delete(String key) {
    if (live().remove(checkKey(key)) == null) {
      throw Errors.of(MPI.ERR_INFO_NOKEY, "key \"%s\" is not set", key);
    }
  }

  public synchronized int size() {
    return live().size();
  }

  public synchronized String getKey(int i) {
    if (i < 0 || i >= size()) {
      throw Errors.of(MPI.ERR_ARG, "i %s is out of range: there are %s keys", i, size());
    }
    return List.copyOf(live().keySet()).get(i);
  }

  public synchronized Info dup() {
    return new Info(new LinkedHashMap<>(live()));
  }

  @Override
  public Info clone() {
    return dup();
  }

  @Override
  public synchronized void free() {
    live();
    entries = null;
  }

  public synchronized boolean isNull() {
    return entries == null;
  }

  /** Unlike {@link #set} it takes values of any length, as a long path must not fail the start. */
  synchronized void predefine(Map<String, String> fixed) {
    live().putAll(fixed);
  }

  private Map<String, String> live() {
    if (entries == null) {
      throw Errors.of(MPI.ERR_INFO, "the info is MPI.INFO_NULL, or was freed");
    }
    return entries;
  }

  private static String checkKey(String key) {
    return checkText(key, "key", MPI.MAX_INFO_KEY, MPI.ERR_INFO_KEY);
  }

  private static String checkText(String text, String name, int limit, int errorClass) {
    int length = Errors.nonNull(text, errorClass, name).length();
    if (length == 0 || length > limit) {
      throw Errors.of(
          errorClass, "%s has %s characters: it must have 1 to %s", name, length, limit);
    }
    return text;
  }
}
