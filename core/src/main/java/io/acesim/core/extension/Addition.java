package io.acesim.core.extension;

import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.Option;
import io.acesim.core.plugin.Settings;
import java.util.List;
import java.util.function.Function;

/** One endpoint, algorithm or arbiter that a plugin added. */
public record Addition<T>(
    Slot slot,
    String name,
    String description,
    Function<Settings, T> designer,
    List<Option> options) {
  /** Where in a scenario an addition is chosen. Its own keys go beside that, under its name. */
  public enum Slot {
    ENDPOINT("machine.endpoint", "kind"),
    ALGORITHM("collectives", "algorithm"),
    ARBITER("machine.hbm", "arbitration");

    private final String parent;
    private final String chooser;

    Slot(String parent, String chooser) {
      this.parent = parent;
      this.chooser = chooser;
    }

    String parent() {
      return parent;
    }

    /** The dotted key that names the choice. */
    public String key() {
      return parent + "." + chooser;
    }
  }

  /** The dotted key that its own keys are beneath. */
  public String path() {
    return slot.parent + "." + name;
  }

  /** Asks the plugin for its design, given the keys at the slot's parent. */
  public T design(Field parent) {
    try {
      return designer.apply(new Values(parent));
    } catch (IllegalArgumentException e) {
      throw parent
          .find(name)
          .orElseGet(() -> parent.get(slot.chooser))
          .error(name + " refuses these settings: " + e.getMessage());
    }
  }

  /**
   * Its options as declarations. Those of an endpoint may stand in a scenario that uses another.
   */
  public Section keys() {
    Section keys =
        new Section(slot.parent)
            .only(
                slot == Slot.ENDPOINT
                    ? Condition.allowed("to the " + name + " endpoint")
                    : Condition.is(slot.key(), name));
    for (Option option : options) {
      keys.key(
          name + "." + option.name(),
          Types.TEXT,
          option.meaning(),
          option.fallback(),
          "the plugin's default");
    }
    return keys;
  }

  private final class Values implements Settings {
    private final Field parent;

    Values(Field parent) {
      this.parent = parent;
    }

    @Override
    public long bytes(String key) {
      return field(key).bytes();
    }

    @Override
    public double bytesPerSecond(String key) {
      return field(key).bytesPerSecond();
    }

    @Override
    public long picoseconds(String key) {
      return field(key).picoseconds();
    }

    @Override
    public double number(String key, double least, double most) {
      return field(key).number(least, most);
    }

    @Override
    public String text(String key) {
      return field(key).text();
    }

    private Field field(String key) {
      return keys().keys().stream()
          .filter(each -> each.name().equals(name + "." + key))
          .findFirst()
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "it reads \"" + key + "\", which it did not declare."))
          .field(parent);
    }
  }
}
