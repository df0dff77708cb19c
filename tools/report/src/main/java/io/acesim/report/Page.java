package io.acesim.report;

import io.acesim.core.input.Documents;
import io.acesim.core.input.TextFiles;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/**
 * One HTML file that needs nothing else: ECharts, the base style, data and scripts are all inside.
 *
 * <pre>{@code
 * String html = new Page("My run", data).script(MyReport.class, "run.js").html();
 * }</pre>
 *
 * <p>The body holds the title and an empty {@code <main>}. Scripts fill it, with the data and the
 * helpers that {@code page.js} puts in the global {@code acesim}.
 */
public final class Page {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

  private final String title;
  private final Object data;
  private final List<String> styles = new ArrayList<>();
  private final List<String> scripts = new ArrayList<>();

  /** {@code data} is maps, lists, strings, numbers and booleans. */
  public Page(String title, Object data) {
    this.title = title;
    this.data = data;
    styles.add(resource(Page.class, "page.css"));
    scripts.add(resource(Page.class, ECHARTS));
    scripts.add(resource(Page.class, "page.js"));
    scripts.add(resource(Page.class, "figures.js"));
  }

  /** Adds a script that ships beside {@code owner}. Scripts run in the order added. */
  public Page script(Class<?> owner, String name) {
    scripts.add(resource(owner, name));
    return this;
  }

  /** Adds a stylesheet that ships beside {@code owner}. */
  public Page style(Class<?> owner, String name) {
    styles.add(resource(owner, name));
    return this;
  }

  public String html() {
    var html = new StringWriter();
    try {
      writeTo(html);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return html.toString();
  }

  /** The same for data too large to hold as text. */
  public void writeTo(Writer out) throws IOException {
    String heading = title.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    out.write(
        """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <link rel="icon" href="data:,">
            <title>%s</title>
            <style>
            %s</style>
            </head>
            <body>
            <header><h1>%s</h1></header>
            <noscript>This page draws itself with JavaScript.</noscript>
            <main></main>
            <script id="data" type="application/json">\
            """
            .formatted(heading, String.join("\n", styles), heading));
    Documents.writeJsonLine(new ScriptSafe(out), data);
    out.write("</script>\n");
    for (String script : scripts) {
      out.append("<script>\n").append(script).append("\n</script>\n");
    }
    out.write("</body>\n</html>\n");
  }

  /** Without a "<", nothing in the JSON can end its element or open a comment. */
  private static final class ScriptSafe extends Writer {
    private final Writer out;

    ScriptSafe(Writer out) {
      this.out = out;
    }

    @Override
    public void write(char[] json, int from, int length) throws IOException {
      out.write(new String(json, from, length).replace("<", "\\u003c"));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  private static String resource(Class<?> owner, String name) {
    return TextFiles.bundled(owner, name)
        .orElseThrow(() -> new IllegalStateException(name + " is missing from the class path"));
  }
}
