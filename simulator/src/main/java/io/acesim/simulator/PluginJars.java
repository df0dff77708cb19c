package io.acesim.simulator;

import io.acesim.core.InputException;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.plugin.Plugin;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;

/**
 * Internal: loads plugins into the default context from jars, and remembers which, since results
 * depend on them.
 */
public final class PluginJars {
  private static final String SERVICES = "META-INF/services/" + Plugin.class.getName();

  private PluginJars() {}

  public static List<Path> loaded() {
    return Context.DEFAULT.additions().jars();
  }

  /** Registers a jar's plugins, unless that has been done. */
  public static synchronized void load(Path jar) {
    Path place = jar.toAbsolutePath().normalize();
    if (loaded().contains(place)) {
      return;
    }
    Origin origin = Origin.of(jar);
    ClassLoader loader = open(jar, origin);
    try {
      ServiceLoader.load(Plugin.class, loader).stream()
          .filter(provider -> loader.equals(provider.type().getClassLoader()))
          .forEach(provider -> Catalog.register(provider.get()));
    } catch (InputException | ServiceConfigurationError | LinkageError e) {
      throw origin.error("its plugin cannot be loaded: " + e.getMessage());
    }
    Context.DEFAULT.additions().addJar(place);
  }

  private static ClassLoader open(Path jar, Origin origin) {
    try (var contents = new JarFile(jar.toFile())) {
      if (contents.getEntry(SERVICES) == null) {
        throw origin.error("holds no plugin. List its class in " + SERVICES + ".");
      }
      return new URLClassLoader(new URL[] {jar.toUri().toURL()}, Plugin.class.getClassLoader());
    } catch (IOException e) {
      throw origin.error("cannot be read as a jar: " + TextFiles.reason(e) + ".");
    }
  }
}
