package io.acesim.core.extension;

import io.acesim.core.input.FileGuard;
import io.acesim.core.plugin.Plugin;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What simulations share: the plugins that they can name, the files that they may read, and caches.
 * Safe to use from many threads.
 */
public final class Context {
  /** The one that the static entry points use. */
  public static final Context DEFAULT = new Context();

  private final Additions additions;
  private final Map<Class<?>, Object> caches;
  private final FileGuard guard;

  /** One without plugins, whose caches are empty. */
  public Context() {
    this(new Additions(), new ConcurrentHashMap<>(), FileGuard.ANY_FILE);
  }

  private Context(Additions additions, Map<Class<?>, Object> caches, FileGuard guard) {
    this.additions = additions;
    this.caches = caches;
    this.guard = guard;
  }

  public FileGuard guard() {
    return guard;
  }

  /** The same plugins and caches, where {@code another} guard is asked about files too. */
  public Context guardedBy(FileGuard another) {
    return new Context(additions, caches, guard.and(another));
  }

  public Additions additions() {
    return additions;
  }

  /** Another context with this one's plugins and one more, unless a name is {@code taken}. */
  public Context with(Plugin plugin, Predicate<Addition<?>> taken) {
    Additions more = additions.copy();
    more.add(plugin, taken);
    return new Context(more, new ConcurrentHashMap<>(), guard);
  }

  /** This context's one cache of a class, made when first asked for. It must be thread-safe. */
  public <T> T cache(Class<T> type, Supplier<T> create) {
    return type.cast(caches.computeIfAbsent(type, unused -> create.get()));
  }
}
