package io.acesim.core.output;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Lists the results that acesim wrote in a folder, each with a checksum that shows any edit. */
final class Manifest {
  static final String NAME = ".acesim-files";

  private final Map<String, String> checksums = new TreeMap<>();

  /** Empty if the folder has none. */
  Manifest(Path folder) throws IOException {
    Path file = folder.resolve(NAME);
    if (Files.isRegularFile(file)) {
      for (String line : Files.readAllLines(file, StandardCharsets.ISO_8859_1)) {
        String[] parts = line.split(" ", 2);
        if (parts.length == 2) {
          checksums.put(parts[1], parts[0]);
        }
      }
    }
  }

  static String checksumOf(Path file) throws IOException {
    var crc = new CRC32C();
    try (InputStream in = new CheckedInputStream(Files.newInputStream(file), crc)) {
      long bytes = in.transferTo(OutputStream.nullOutputStream());
      return Long.toHexString(crc.getValue()) + "/" + bytes;
    }
  }

  Optional<String> checksum(String name) {
    return Optional.ofNullable(checksums.get(name));
  }

  void put(String name, String checksum) {
    checksums.put(name, checksum);
  }

  void remove(String name) {
    checksums.remove(name);
  }

  Content content() {
    return Content.text(
        out -> {
          for (Map.Entry<String, String> entry : checksums.entrySet()) {
            out.write(entry.getValue() + " " + entry.getKey() + "\n");
          }
        });
  }
}
