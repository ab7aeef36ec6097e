package mpi;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program has attached to one communicator or datatype. */
final class Attributes {
  /** Above the predefined keys. */
  private static final AtomicInteger NEXT_KEY = new AtomicInteger(100);

  private final Keys keys;
  private final Map<Integer, @Nullable Object> values = new HashMap<>();

  /** The keys in use for one kind of handle. */
  static final class Keys {
    private final Set<Integer> live = ConcurrentHashMap.newKeySet();

    int create() {
      int key = NEXT_KEY.getAndIncrement();
      live.add(key);
      return key;
    }

    void free(int key) {
      check(key);
      live.remove(key);
    }

    private void check(int key) {
      if (!live.contains(key)) {
        throw Errors.of(MPI.ERR_KEYVAL, "keyval %s is not from createKeyval, or was freed", key);
      }
    }
  }

  Attributes(Keys keys) {
    this.keys = keys;
  }

  synchronized void predefine(Map<Integer, Integer> fixed) {
    values.putAll(fixed);
  }

  synchronized void set(int key, @Nullable Object value) {
    keys.check(key);
    values.put(key, value);
  }

  /** A value outlives the freeing of its key. */
  synchronized @Nullable Object get(int key) {
    if (!values.containsKey(key) && !isPredefined(key)) {
      keys.check(key);
    }
    return values.get(key);
  }

  synchronized void delete(int key) {
    if (!values.containsKey(key) || isPredefined(key)) {
      keys.check(key);
    }
    values.remove(key);
  }

  /** The copy must not be shared yet. */
  synchronized void copyTo(Attributes copy) {
    copy.values.putAll(values);
  }

  private static boolean isPredefined(int key) {
    return key >= MPI.TAG_UB && key <= MPI.UNIVERSE_SIZE;
  }
}
