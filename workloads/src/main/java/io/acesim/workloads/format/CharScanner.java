package io.acesim.workloads.format;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import java.io.IOException;
import java.io.Reader;

/** A text file as a stream of characters, with a little look-ahead and the number of the line. */
public final class CharScanner {
  public static final int END = -1;

  private final Reader reader;
  private final Origin file;
  private final char[] buffer = new char[1 << 14];
  private int at;
  private int limit;
  private int line;

  /** Text that is part of a file, from the line that {@code start} gives. */
  public CharScanner(Reader reader, Origin start) {
    this.reader = reader;
    this.file = start;
    this.line = Math.max(1, start.line());
  }

  public int peek() throws IOException {
    return at < limit ? buffer[at] : peek(0);
  }

  /** The character a few places after the next. */
  public int peek(int ahead) throws IOException {
    while (at + ahead >= limit) {
      System.arraycopy(buffer, at, buffer, 0, limit - at);
      limit -= at;
      at = 0;
      int count = reader.read(buffer, limit, buffer.length - limit);
      if (count < 0) {
        return END;
      }
      limit += count;
    }
    return buffer[at + ahead];
  }

  /** Takes the next character, which the file must have. */
  public char take() throws IOException {
    if (peek() == END) {
      throw origin().error("ends too soon. Is it cut short?");
    }
    char taken = buffer[at++];
    if (taken == '\n' || (taken == '\r' && peek() != '\n')) {
      line++;
    }
    return taken;
  }

  /** Takes the next character if it is this one. */
  public boolean skip(char wanted) throws IOException {
    boolean there = peek() == wanted;
    if (there) {
      take();
    }
    return there;
  }

  public boolean atLineEnd() throws IOException {
    int next = peek();
    return next == '\n' || next == '\r' || next == END;
  }

  public void skipLine() throws IOException {
    while (!atLineEnd()) {
      take();
    }
  }

  public Origin origin() {
    return file.atLine(line);
  }

  /** The error for a next character that is not what the grammar calls for. */
  public InputException expected(String what) throws IOException {
    int next = peek();
    String found =
        next == END
            ? "the end of the file. Is it cut short?"
            : next > ' ' && next <= '~' ? "\"" + (char) next + "\"." : "U+%04X.".formatted(next);
    return origin().error("expected " + what + ", found " + found);
  }
}
