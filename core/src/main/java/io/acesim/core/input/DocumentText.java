package io.acesim.core.input;

import java.io.IOException;
import java.io.Reader;

/** The characters that a YAML or JSON parser is given, within the limit on one value. */
final class DocumentText extends Reader {
  /** SnakeYAML's time grows with the square of a value's length. */
  private static final int VALUE_LIMIT = 1 << 20;

  private final Reader text;
  private final Origin file;
  private int line = 1;
  private int sinceValue;
  private char previous;
  private boolean started;
  private boolean inBraces;

  DocumentText(Reader text, Origin file) {
    this.text = text;
    this.file = file;
  }

  /** Tells it that the parser has made a value of what it was given. */
  void valueEnded() {
    sinceValue = 0;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = text.read(buffer, offset, length);
    for (int at = offset; at < offset + count; at++) {
      char next = buffer[at];
      if (!started && !Character.isWhitespace(next)) {
        started = true;
        inBraces = next == '{';
      }
      // JSON that was edited into YAML, with a comment say, may still be indented with tabs.
      // Pasted from a page, a space may be a no-break one, which YAML would take for a letter.
      if (next == '\u00a0' || (inBraces && next == '\t')) {
        buffer[at] = ' ';
      } else if (next == '\r' || (next == '\n' && previous != '\r')) {
        line++;
      } else if (next == '\uFFFD' || next == 0) {
        throw TextFiles.notText(file.atLine(line));
      }
      previous = next;
    }
    sinceValue += count;
    if (sinceValue > VALUE_LIMIT) {
      throw file.atLine(line)
          .error("a value, or the space before it, is over the limit of a million characters.");
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
