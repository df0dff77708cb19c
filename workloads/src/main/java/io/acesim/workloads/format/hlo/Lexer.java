package io.acesim.workloads.format.hlo;

import io.acesim.core.input.Origin;
import io.acesim.workloads.format.CharScanner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The words, shapes and attribute values of HLO text. */
final class Lexer {
  private static final int WORD_LIMIT = 1 << 16;
  private static final int VALUE_LIMIT = 1 << 24;

  private final CharScanner text;
  private final StringBuilder spelling = new StringBuilder();

  /** A dump has few distinct shapes, opcodes and attributes, so each is held once. */
  private final Map<String, HloShape> arrays = new HashMap<>();

  private final Map<String, String> pool = new HashMap<>();

  Lexer(CharScanner text) {
    this.text = text;
  }

  Origin origin() {
    return text.origin();
  }

  /** The next character that is neither space nor comment. */
  int peek() throws IOException {
    while (true) {
      int next = text.peek();
      if (next == ' ' || (next >= '\t' && next <= '\r')) {
        text.take();
      } else if (next != '/' || !skipComment()) {
        return next;
      }
    }
  }

  boolean skip(char wanted) throws IOException {
    return peek() == wanted && text.skip(wanted);
  }

  void expect(char wanted, String where) throws IOException {
    if (!skip(wanted)) {
      throw text.expected("\"" + wanted + "\" " + where);
    }
  }

  /** Skips the numbered lines of a table of source locations. */
  void skipTable() throws IOException {
    while (Character.isDigit(peek())) {
      text.skipLine();
    }
  }

  /** A name, an opcode or a key, without any leading percent sign. */
  String word(String what) throws IOException {
    skip('%');
    spelling.setLength(0);
    while (isWordPart(text.peek())) {
      append(text.take(), WORD_LIMIT);
    }
    if (spelling.isEmpty()) {
      throw text.expected(what);
    }
    return spelling.toString();
  }

  String pooled(String value) {
    return pool.computeIfAbsent(value, Function.identity());
  }

  HloShape shape() throws IOException {
    return shape(0);
  }

  /** Whether the word just read was an element type, with its dimensions still to come. */
  boolean atDimensions() throws IOException {
    return text.peek() == '[';
  }

  /** The dimensions and layout that follow an element type. */
  HloShape array(String type) throws IOException {
    expect('[', "after the element type \"" + type + "\"");
    spelling.setLength(0);
    spelling.append(type).append('[');
    while (!skip(']')) {
      if ("0123456789,<=?".indexOf(text.peek()) < 0) {
        throw text.expected("a dimension or \"]\"");
      }
      append(text.take(), WORD_LIMIT);
    }
    HloShape shape =
        arrays.computeIfAbsent(spelling.toString(), written -> parseArray(type, written));
    // A computation's body may follow its signature as closely as a layout would.
    if (text.peek() == '{' && "0123456789:}".indexOf(text.peek(1)) >= 0) {
      text.take();
      enclosed(0);
    }
    return shape;
  }

  /**
   * What lies before the closing bracket that matches one just taken; empty if over {@code most}.
   */
  String enclosed(int most) throws IOException {
    spelling.setLength(0);
    for (int depth = 1; depth > 0; ) {
      depth += piece(most + 2);
    }
    return spelling.length() > most + 1 ? "" : spelling.substring(0, spelling.length() - 1).strip();
  }

  /** An attribute's value; empty unless it is to be kept. */
  String value(boolean kept) throws IOException {
    if (peek() == CharScanner.END) {
      throw text.expected("a value");
    }
    spelling.setLength(0);
    for (int depth = 0; depth > 0 || !atValueEnd(); ) {
      depth += piece(kept ? VALUE_LIMIT + 1 : 0);
    }
    if (spelling.length() > VALUE_LIMIT) {
      throw origin().error("an attribute is over the limit of " + VALUE_LIMIT + " characters.");
    }
    return spelling.toString();
  }

  /** A mesh's axes follow it after a space; no other value has one outside brackets. */
  private boolean atValueEnd() throws IOException {
    int next = text.peek();
    return next == ' ' ? text.peek(1) != '{' : next < ' ' || next == ',' || next == '}';
  }

  /** Takes a character, a string or a comment, and says how it changes the depth of brackets. */
  private int piece(int most) throws IOException {
    if (text.peek() == '/' && text.peek(1) == '*' && skipComment()) {
      return 0;
    }
    char taken = keep(text.take(), most);
    if (taken == '"') {
      for (char inner = keep(text.take(), most); inner != '"'; inner = keep(text.take(), most)) {
        if (inner == '\\') {
          keep(text.take(), most);
        }
      }
    }
    return switch (taken) {
      case '(', '[', '{' -> 1;
      case ')', ']', '}' -> -1;
      default -> 0;
    };
  }

  private char keep(char taken, int most) {
    if (spelling.length() < most) {
      spelling.append(taken);
    }
    return taken;
  }

  private HloShape shape(int depth) throws IOException {
    if (!skip('(')) {
      return array(word("a shape"));
    } else if (depth > HloModule.DEPTH_LIMIT) {
      throw origin().error("tuples nest over the limit of " + HloModule.DEPTH_LIMIT + " deep.");
    }
    var parts = new ArrayList<HloShape>();
    while (!skip(')')) {
      if (!parts.isEmpty()) {
        expect(',', "or \")\" in a tuple");
      }
      parts.add(shape(depth + 1));
    }
    return HloShape.tuple(parts);
  }

  private HloShape parseArray(String type, String written) {
    String list = written.substring(type.length() + 1).replace("<=", "");
    List<Long> dimensions;
    try {
      dimensions =
          list.isEmpty() ? List.of() : Stream.of(list.split(",", -1)).map(Long::valueOf).toList();
    } catch (NumberFormatException e) {
      throw origin().error("the shape " + written + "] has a dimension of no usable size.");
    }
    return HloShape.array(type, dimensions)
        .orElseThrow(() -> origin().error("\"" + type + "\" is not an element type."));
  }

  private boolean skipComment() throws IOException {
    if (text.peek(1) == '/') {
      text.skipLine();
      return true;
    } else if (text.peek(1) != '*') {
      return false;
    }
    text.take();
    text.take();
    boolean closed = false;
    while (!closed) {
      closed = text.take() == '*' && text.skip('/');
    }
    return true;
  }

  private void append(char taken, int most) {
    if (spelling.length() == most) {
      throw origin().error("a word is over the limit of " + most + " characters.");
    }
    spelling.append(taken);
  }

  private static boolean isWordPart(int c) {
    return Character.isLetterOrDigit(c) || c == '.' || c == '-' || c == '_' || c == '$';
  }
}
