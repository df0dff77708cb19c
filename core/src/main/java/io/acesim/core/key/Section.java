package io.acesim.core.key;

import io.acesim.core.input.Field;
import java.util.ArrayList;
import java.util.List;

/** The keys that one component reads from one mapping. Its class fills it as it is initialised. */
public final class Section {
  private final String path;
  private final List<Key<?>> keys;
  private final Condition applies;

  /** {@code path} is the mapping's dotted key, such as {@code machine.hbm}; empty for the top. */
  public Section(String path) {
    this(path, new ArrayList<>(), Condition.ALWAYS);
  }

  private Section(String path, List<Key<?>> keys, Condition applies) {
    this.path = path;
    this.keys = keys;
    this.applies = applies;
  }

  /** The same section, for declaring keys that take effect only under {@code condition}. */
  public Section only(Condition condition) {
    return new Section(path, keys, condition);
  }

  /** Declares a key without a default: a preset gives it, or it may be left out. */
  public <T> Key<T> key(String name, Type<T> type, String meaning) {
    return key(name, type, meaning, "", "");
  }

  /** Declares a key with its default, as a user would type it, and where that comes from. */
  public <T> Key<T> key(String name, Type<T> type, String meaning, String fallback, String source) {
    var key = new Key<>(name, fallback, meaning, source, type, applies);
    keys.add(key);
    return key;
  }

  /** In the order declared. */
  public List<Key<?>> keys() {
    return List.copyOf(keys);
  }

  /** A key's dotted path in a scenario. */
  public String pathOf(Key<?> key) {
    return path.isEmpty() ? key.name() : path + "." + key.name();
  }

  /** Refuses any key of {@code mapping} that is not declared here. */
  public Field check(Field mapping) {
    return mapping.allowOnly(keys.stream().map(Key::outerName).distinct().toList());
  }
}
