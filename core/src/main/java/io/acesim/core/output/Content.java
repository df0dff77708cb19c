package io.acesim.core.output;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** What a file holds, made as it is written, so that it need not fit in memory. */
public interface Content {
  /** The stream is buffered, and the caller closes it. */
  void writeTo(OutputStream out) throws IOException;

  /** Text that is made as it is written. */
  interface Text {
    void writeTo(Writer out) throws IOException;
  }

  /** In UTF-8. */
  static Content of(String text) {
    return text(out -> out.write(text));
  }

  /** In UTF-8. */
  static Content text(Text text) {
    return bytes -> {
      Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
      text.writeTo(out);
      out.flush();
    };
  }
}
