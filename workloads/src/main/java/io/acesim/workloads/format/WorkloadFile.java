package io.acesim.workloads.format;

import io.acesim.core.Units;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file whose format is not yet known, unpacked if it is gzipped. For one thread. */
public final class WorkloadFile {
  private static final int HEAD_BYTES = 1 << 16;
  private static final int TEXT_TEST_CHARS = 512;
  private static final long LIMIT_BYTES = 16L << 30;

  /** Real traces shrink 10 to 50 times, and nothing shrinks over 1,032 times. */
  private static final int RATIO_LIMIT = 300;

  private static final long ANY_RATIO_BYTES = 64 << 20;

  /** Makes something of a file's bytes. */
  public interface Parser<T> {
    T parse(InputStream in) throws IOException;
  }

  private final Path path;
  private final long limitBytes;
  private final byte[] head;
  private final String headText;
  private final Map<Class<?>, Object> parsed = new HashMap<>();
  private final OperationBudget budget;
  private final FileGuard guard;

  WorkloadFile(Path path, long limitBytes, OperationBudget budget, FileGuard guard) {
    this.guard = guard;
    this.budget = budget;
    this.path = path;
    this.limitBytes = limitBytes;
    this.head = read(in -> in.readNBytes(HEAD_BYTES));
    this.headText = TextFiles.text(head, origin());
  }

  public static WorkloadFile open(Path path, FileGuard guard) {
    return open(path, new OperationBudget(), guard);
  }

  /** Another file of the same workload, or this one. */
  public WorkloadFile beside(Path other) {
    return other.equals(path) ? this : open(other, budget, guard);
  }

  /** What the files of this workload may still hold. */
  public OperationBudget budget() {
    return budget;
  }

  private static WorkloadFile open(Path path, OperationBudget budget, FileGuard guard) {
    guard.check(path);
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw Origin.of(path)
          .error(Files.isDirectory(path) ? "is a folder, not a file." : "is not a plain file.");
    }
    if (path.toFile().length() > LIMIT_BYTES) {
      throw Origin.of(path).error("is over the limit of 16 GiB for a workload file.");
    }
    return new WorkloadFile(path, LIMIT_BYTES, budget, guard);
  }

  public Path path() {
    return path;
  }

  public Origin origin() {
    return Origin.of(path);
  }

  /** The first 64 KiB, to know the format by. */
  public byte[] head() {
    return head.clone();
  }

  /** The same as text. Its last character may be damaged. */
  public String headText() {
    return headText;
  }

  /** Whether it starts as text does, without low control characters. */
  public boolean isText() {
    return headText.chars().limit(TEXT_TEST_CHARS).allMatch(each -> each >= '\t');
  }

  /** Streams the text from the start. */
  public <T> T readText(YamlReader.TextParser<T> parser) {
    return read(in -> parser.parse(TextFiles.reader(in)));
  }

  /** All of it, held in memory. A format whose files may be large uses {@link #read} instead. */
  public String text() {
    return read(in -> TextFiles.read(in, origin()));
  }

  /** Streams the bytes from the start. A failure to read them becomes an input error. */
  public <T> T read(Parser<T> parser) {
    try (InputStream raw = new BufferedInputStream(Files.newInputStream(path), HEAD_BYTES)) {
      raw.mark(2);
      boolean gzipped = raw.read() == 0x1f && raw.read() == 0x8b;
      raw.reset();
      if (!gzipped) {
        return parser.parse(raw);
      }
      try (InputStream unpacked = new BufferedInputStream(new Unpacked(raw), HEAD_BYTES)) {
        return parser.parse(unpacked);
      }
    } catch (EOFException e) {
      throw origin().error("ends too soon. Is it cut short?");
    } catch (ZipException e) {
      throw origin().error("is a damaged gzip file: " + e.getMessage() + ".");
    } catch (IOException e) {
      throw origin().error("cannot be read: " + TextFiles.reason(e) + ".");
    }
  }

  /** Parses the file into a {@code type} at most once, however many questions a format is asked. */
  public <T> T once(Class<T> type, Supplier<T> parse) {
    Object known = parsed.get(type);
    if (known == null) {
      known = parse.get();
      parsed.put(type, known);
    }
    return type.cast(known);
  }

  /** Lets go of what has been parsed, for a reader that changes it or needs the room. */
  public void forget() {
    parsed.clear();
  }

  private final class Unpacked extends GZIPInputStream {
    private long packedBytes;
    private long bytes;

    Unpacked(InputStream raw) throws IOException {
      super(raw, HEAD_BYTES);
    }

    @Override
    protected void fill() throws IOException {
      super.fill();
      packedBytes += len;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      bytes += Math.max(count, 0);
      if (bytes > limitBytes) {
        throw origin()
            .error(
                "unpacks to over the limit of "
                    + Units.formatBinaryBytes((double) limitBytes)
                    + ".");
      } else if (bytes > ANY_RATIO_BYTES && bytes > RATIO_LIMIT * packedBytes) {
        throw origin()
            .error(
                "unpacks to over the limit of "
                    + RATIO_LIMIT
                    + " times its size. If it is sound, unpack it first.");
      }
      return count;
    }
  }
}
