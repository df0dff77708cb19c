package io.acesim.core.input;

import io.acesim.core.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads text as editors save it. */
public final class TextFiles {
  /** The most text that is held in memory. Decoding it takes five times its size. */
  private static final int LIMIT_BYTES = (int) Heap.holds(12, 1_000_000_000);

  private TextFiles() {}

  /** Reads UTF-8, or UTF-16 with a byte-order mark. Every line ends in a line feed alone. */
  public static String read(Path file) {
    Origin origin = Origin.of(FileGuard.check(file));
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
          : Optional.of(decode(in.readAllBytes(), Origin.named(name)));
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

  /** The text that {@link #read} would give for a file of these bytes. */
  public static String decode(byte[] bytes, Origin origin) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    Charset charset =
        mark == 0xfffe || mark == 0xfeff ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
    CharBuffer chars = CharBuffer.allocate(bytes.length);
    boolean malformed = charset.newDecoder().decode(ByteBuffer.wrap(bytes), chars, true).isError();
    String text = chars.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
    int zero = text.indexOf('\0');
    if (malformed || zero >= 0) {
      long line =
          1 + text.chars().limit(zero >= 0 ? zero : text.length()).filter(c -> c == '\n').count();
      throw origin.atLine((int) line).error("this is not UTF-8 text. Save the file as UTF-8.");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
