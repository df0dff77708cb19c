package io.acesim.core;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** SHA-256 hashes, by which stored results are known again. */
public final class Hashes {
  private Hashes() {}

  public static String of(String text) {
    return HexFormat.of().formatHex(sha256().digest(text.getBytes(StandardCharsets.UTF_8)));
  }

  /** Of the classes and resources in these packages of {@code io.acesim}. */
  public static String ofClasses(List<String> packages) {
    var checksums = new TreeMap<String, Long>();
    try {
      for (String name : packages) {
        String folder = "io/acesim/" + name + "/";
        for (URL place : Collections.list(Hashes.class.getClassLoader().getResources(folder))) {
          addChecksums(place, folder, checksums);
        }
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("acesim cannot read its own classes", e);
    }
    if (checksums.isEmpty()) {
      throw new IllegalStateException("acesim cannot find its own classes");
    }
    return of(checksums.toString());
  }

  private static void addChecksums(URL place, String folder, Map<String, Long> checksums)
      throws IOException, URISyntaxException {
    if (place.openConnection() instanceof JarURLConnection inJar) {
      try (var jar = new JarFile(Path.of(inJar.getJarFileURL().toURI()).toFile())) {
        jar.stream()
            .filter(entry -> entry.getName().startsWith(folder) && !entry.isDirectory())
            .forEach(entry -> checksums.put(entry.getName(), entry.getCrc()));
      }
      return;
    }
    Path root = Path.of(place.toURI());
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        var checksum = new CRC32();
        checksum.update(Files.readAllBytes(file));
        checksums.put(folder + root.relativize(file), checksum.getValue());
      }
    }
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
