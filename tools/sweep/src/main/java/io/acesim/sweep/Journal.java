package io.acesim.sweep;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * Outcomes on disk, by key. After a header, a line is a checksum, a key and an outcome, so one that
 * was cut short or damaged is known and ignored. Memory holds only where each wanted line is.
 */
final class Journal implements Closeable {
  static final String EXTENSION = ".journal";

  private static final int SCHEMA = 1;
  private static final String OWN_HEADER = "acesim journal, schema " + SCHEMA;
  private static final Pattern HEADER = Pattern.compile("acesim journal, schema (\\d{1,9})");
  private static final HexFormat HEX = HexFormat.of();
  private static final int KEY_START = 9;
  private static final int OUTCOME_START = KEY_START + 17;
  private static final long SYNC_INTERVAL_NANOS = 5_000_000_000L;

  private interface LineReader {
    void accept(int slot, long offset, byte[] line) throws IOException;
  }

  private final Path file;
  private final FileChannel channel;
  private final long[] keys;
  private final long[] offsets;
  private final int[] lengths;
  private long end;
  private long syncedNanos = System.nanoTime();

  /** Opens or creates a journal, for this process alone, and finds the lines with these keys. */
  Journal(Path file, long[] wanted) {
    this.file = file;
    keys = wanted.clone();
    Arrays.sort(keys);
    offsets = new long[keys.length];
    lengths = new int[keys.length];
    try {
      channel =
          FileChannel.open(
              file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw failure(e);
    }
    try {
      load();
    } catch (InputException e) {
      close();
      throw e;
    }
  }

  Optional<Outcome> find(long key) {
    int slot = Arrays.binarySearch(keys, key);
    if (lengths[slot] == 0) {
      return Optional.empty();
    }
    ByteBuffer line = ByteBuffer.allocate(lengths[slot]);
    try {
      while (line.hasRemaining()) {
        if (channel.read(line, offsets[slot] + line.position()) < 0) {
          throw new IOException("something else has cut it short");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return Optional.of(outcome(line.array()));
  }

  /** Hands the line to the operating system at once, so that killing the process cannot lose it. */
  void add(long key, Outcome outcome) {
    byte[] line =
        (" ".repeat(KEY_START) + HEX.toHexDigits(key) + " " + outcome.encode())
            .getBytes(StandardCharsets.UTF_8);
    System.arraycopy(checksum(line), 0, line, 0, KEY_START - 1);
    try {
      append(Arrays.binarySearch(keys, key), line);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Copies from another journal the wanted outcomes that this lacks. */
  void absorb(Path other) {
    try (InputStream in = Files.newInputStream(other)) {
      scan(
          other,
          in,
          (slot, offset, line) -> {
            if (lengths[slot] == 0
                || find(keys[slot]).orElseThrow().status() == Outcome.Status.RETRY) {
              append(slot, line);
            }
          });
    } catch (IOException e) {
      throw Origin.of(other)
          .error("cannot be copied to " + file + ": " + TextFiles.reason(e) + ".");
    }
  }

  @Override
  public void close() {
    try (channel) {
      if (channel.isOpen()) {
        channel.force(false);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void load() {
    if (isLockedByAnother()) {
      throw Origin.of(file)
          .error("another sweep is writing this. Wait for it, or use another --out.");
    }
    try {
      end =
          scan(
              file,
              Channels.newInputStream(channel),
              (slot, offset, line) -> place(slot, offset, line.length));
      channel.truncate(end);
      if (end == 0) {
        write(OWN_HEADER.getBytes(StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private boolean isLockedByAnother() {
    try {
      return channel.tryLock() == null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (IOException e) {
      // Some cluster file systems have no locks, and a sweep must still run there.
      return false;
    }
  }

  /** Offers each sound, wanted line, and returns where the last whole line ends. */
  private long scan(Path source, InputStream stream, LineReader reader) throws IOException {
    var in = new BufferedInputStream(stream);
    var pending = new ByteArrayOutputStream();
    long offset = 0;
    for (int next = in.read(); next >= 0; next = in.read()) {
      if (next != '\n') {
        pending.write(next);
        continue;
      }
      byte[] line = pending.toByteArray();
      pending.reset();
      if (offset == 0) {
        requireHeader(source, new String(line, StandardCharsets.UTF_8));
      } else if (line.length > OUTCOME_START
          && Arrays.equals(line, 0, KEY_START - 1, checksum(line), 0, KEY_START - 1)) {
        long key =
            HexFormat.fromHexDigitsToLong(new String(line, KEY_START, 16, StandardCharsets.UTF_8));
        int slot = Arrays.binarySearch(keys, key);
        if (slot >= 0) {
          reader.accept(slot, offset, line);
        }
      }
      offset += line.length + 1;
    }
    String rest = pending.toString(StandardCharsets.UTF_8);
    if (offset == 0 && !OWN_HEADER.startsWith(rest)) {
      requireHeader(source, rest);
    }
    return offset;
  }

  private static void requireHeader(Path source, String line) {
    Matcher header = HEADER.matcher(line);
    if (!header.matches()) {
      throw Origin.of(source).atLine(1).error("this is not a sweep's journal. Move it away.");
    } else if (Integer.parseInt(header.group(1)) > SCHEMA) {
      throw Origin.of(source)
          .atLine(1)
          .error("this release reads journals up to schema " + SCHEMA + ". Use a newer acesim.");
    }
  }

  private void append(int slot, byte[] line) throws IOException {
    long offset = end;
    write(line);
    place(slot, offset, line.length);
    // A power cut then loses a few seconds at most.
    if (System.nanoTime() - syncedNanos > SYNC_INTERVAL_NANOS) {
      channel.force(false);
      syncedNanos = System.nanoTime();
    }
  }

  private void write(byte[] line) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(line.length + 1).put(line).put((byte) '\n').flip();
    while (bytes.hasRemaining()) {
      channel.write(bytes, end + bytes.position());
    }
    end += bytes.limit();
  }

  private void place(int slot, long offset, int length) {
    offsets[slot] = offset;
    lengths[slot] = length;
  }

  private static byte[] checksum(byte[] line) {
    var crc = new CRC32();
    crc.update(line, KEY_START, line.length - KEY_START);
    return HEX.toHexDigits((int) crc.getValue()).getBytes(StandardCharsets.UTF_8);
  }

  private static Outcome outcome(byte[] line) {
    return Outcome.decode(
        new String(line, OUTCOME_START, line.length - OUTCOME_START, StandardCharsets.UTF_8));
  }

  private RuntimeException failure(IOException e) {
    if (e instanceof ClosedByInterruptException) {
      return SweepRun.stopped();
    }
    return Origin.of(file)
        .error(
            "cannot be written: "
                + TextFiles.reason(e)
                + ". Finished points are kept; the same command resumes.");
  }
}
