package io.acesim.core.extension;

import io.acesim.core.plugin.Plugin;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What simulations share: the plugins that they can name, and caches. Safe to use from many
 * threads.
 */
public final class Context {
  /** The one that the static entry points use. */
  public static final Context DEFAULT = new Context();

  private final Additions additions;
  private final Map<Class<?>, Object> caches = new ConcurrentHashMap<>();

  /** One without plugins, whose caches are empty. */
  public Context() {
    this(new Additions());
  }

  private Context(Additions additions) {
    this.additions = additions;
  }

  public Additions additions() {
    return additions;
  }

  /** Another context with this one's plugins and one more, unless a name is {@code taken}. */
  public Context with(Plugin plugin, Predicate<Addition<?>> taken) {
    Additions more = additions.copy();
    more.add(plugin, taken);
    return new Context(more);
  }

  /** This context's one cache of a class, made when first asked for. It must be thread-safe. */
  public <T> T cache(Class<T> type, Supplier<T> create) {
    return type.cast(caches.computeIfAbsent(type, unused -> create.get()));
  }
}
