package io.acesim.core.input;

import io.acesim.core.InputException;
import io.acesim.core.Units;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads text as editors save it. */
public final class TextFiles {
  /** The most text that is held in memory. Decoding it takes five times its size. */
  private static final int LIMIT_BYTES = (int) Heap.holds(12, 1_000_000_000);

  private static final Pattern INVALID = Pattern.compile("[\\x00\\uFFFD]");

  private TextFiles() {}

  /** Reads UTF-8, or UTF-16 with a byte-order mark. Every line ends in a line feed alone. */
  public static String read(Path file, FileGuard guard) {
    guard.check(file);
    Origin origin = Origin.of(file);
    if (Files.isDirectory(file)) {
      throw origin.error("is a folder, not a file.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, origin);
    } catch (IOException e) {
      throw origin.error("cannot be read: " + reason(e) + ".");
    }
  }

  /** The same for a stream, which may be endless. */
  public static String read(InputStream in, Origin origin) throws IOException {
    byte[] bytes = in.readNBytes(LIMIT_BYTES + 1);
    if (bytes.length > LIMIT_BYTES) {
      throw origin.error(
          "is over the limit of %s for a text file. %s"
              .formatted(Units.formatBytes(LIMIT_BYTES), Heap.ADVICE));
    }
    return decode(bytes, origin);
  }

  /** Reads a text resource that ships beside {@code owner}. */
  public static Optional<String> bundled(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return in == null
          ? Optional.empty()
          : Optional.of(
              new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The cause of a failed read or write, in words and without the path. */
  public static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return String.valueOf(e instanceof FileSystemException f ? f.getReason() : e.getMessage());
  }

  /**
   * Turns bytes into text: UTF-8, unless a byte-order mark says otherwise. Despite its name, the
   * library's reader takes any text. A byte that is not valid becomes U+FFFD.
   */
  public static Reader reader(InputStream bytes) throws IOException {
    return XmlStreamReader.builder().setInputStream(bytes).get();
  }

  /** The same for bytes in memory. */
  public static String text(byte[] bytes, Origin origin) {
    try {
      return IOUtils.toString(reader(new ByteArrayInputStream(bytes)));
    } catch (IOException e) {
      throw origin.error("cannot be read: " + reason(e) + ".");
    }
  }

  /** The text that {@link #read} would give for a file of these bytes. */
  public static String decode(byte[] bytes, Origin origin) {
    String text = text(bytes, origin).replace("\r\n", "\n").replace('\r', '\n');
    Matcher invalid = INVALID.matcher(text);
    if (invalid.find()) {
      throw notText(origin.atLine((int) text.substring(0, invalid.end()).lines().count()));
    }
    return text;
  }

  static InputException notText(Origin where) {
    return where.error("this is not UTF-8 text. Save the file as UTF-8.");
  }
}
