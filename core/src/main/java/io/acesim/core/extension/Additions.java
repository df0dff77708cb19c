package io.acesim.core.extension;

import io.acesim.core.InputException;
import io.acesim.core.plugin.AlgorithmDesign;
import io.acesim.core.plugin.ArbiterDesign;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.Option;
import io.acesim.core.plugin.Plugin;
import io.acesim.core.plugin.Registry;
import io.acesim.core.plugin.Settings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that plugins have added to one context. Safe to use from many threads. */
public final class Additions {
  private final List<Addition<EndpointDesign>> endpoints = new CopyOnWriteArrayList<>();
  private final List<Addition<AlgorithmDesign>> algorithms = new CopyOnWriteArrayList<>();
  private final List<Addition<ArbiterDesign>> arbiters = new CopyOnWriteArrayList<>();
  private final List<Addition<?>> all = new CopyOnWriteArrayList<>();

  Additions() {}

  private final List<Path> jars = new CopyOnWriteArrayList<>();

  /** The files that plugins were loaded from. */
  public List<Path> jars() {
    return List.copyOf(jars);
  }

  public void addJar(Path jar) {
    jars.add(jar);
  }

  public List<Addition<EndpointDesign>> endpoints() {
    return Collections.unmodifiableList(endpoints);
  }

  public List<Addition<AlgorithmDesign>> algorithms() {
    return Collections.unmodifiableList(algorithms);
  }

  public List<Addition<ArbiterDesign>> arbiters() {
    return Collections.unmodifiableList(arbiters);
  }

  public List<Addition<?>> all() {
    return Collections.unmodifiableList(all);
  }

  /** Takes a plugin's additions, refusing one whose name is {@code taken}. */
  public synchronized void add(Plugin plugin, Predicate<Addition<?>> taken) {
    plugin.register(
        new Registry() {
          @Override
          public void endpoint(
              String name,
              String description,
              Function<Settings, EndpointDesign> design,
              Option... keys) {
            keep(
                endpoints,
                new Addition<>(Addition.Slot.ENDPOINT, name, description, design, List.of(keys)),
                taken);
          }

          @Override
          public void algorithm(
              String name,
              String description,
              Function<Settings, AlgorithmDesign> design,
              Option... keys) {
            keep(
                algorithms,
                new Addition<>(Addition.Slot.ALGORITHM, name, description, design, List.of(keys)),
                taken);
          }

          @Override
          public void arbiter(
              String name,
              String description,
              Function<Settings, ArbiterDesign> design,
              Option... keys) {
            keep(
                arbiters,
                new Addition<>(Addition.Slot.ARBITER, name, description, design, List.of(keys)),
                taken);
          }
        });
  }

  /** Forgets them all, so that one test's plugins do not reach another's. */
  public synchronized void clear() {
    jars.clear();
    List.of(endpoints, algorithms, arbiters, all).forEach(List::clear);
  }

  Additions copy() {
    var copy = new Additions();
    copy.endpoints.addAll(endpoints);
    copy.algorithms.addAll(algorithms);
    copy.arbiters.addAll(arbiters);
    copy.all.addAll(all);
    return copy;
  }

  private <T> void keep(
      List<Addition<T>> kind, Addition<T> addition, Predicate<Addition<?>> taken) {
    Stream.concat(Stream.of(addition.name()), addition.options().stream().map(Option::name))
        .filter(name -> !name.matches("[a-z][a-z0-9_-]*"))
        .findFirst()
        .ifPresent(
            name -> {
              throw new InputException(
                  "\"" + name + "\" cannot be a name: use lower-case letters, digits, - and _.");
            });
    if (taken.test(addition)
        || kind.stream().anyMatch(other -> other.name().equals(addition.name()))) {
      throw new InputException(
          "the name \"" + addition.name() + "\" is taken under " + addition.slot().parent() + ".");
    }
    kind.add(addition);
    all.add(addition);
  }
}
