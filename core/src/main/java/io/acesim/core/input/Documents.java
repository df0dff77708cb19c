package io.acesim.core.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes plain data (maps, lists, strings, numbers and booleans) as JSON or YAML. */
public final class Documents {
  private Documents() {}

  /** A map that keeps its order, from alternating keys and values. */
  public static Map<String, Object> map(Object... keysAndValues) {
    var map = new LinkedHashMap<String, Object>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  /** Indented JSON, ending in a line feed. */
  public static String json(Object data) {
    return json(data, true) + "\n";
  }

  /** JSON on one line, with no line feed. */
  public static String jsonLine(Object data) {
    return json(data, false);
  }

  /** The same, written as the data's collections are walked. {@code out} stays open. */
  public static void writeJsonLine(Writer out, Object data) throws IOException {
    try (JsonGenerator json = jsonGenerator(out)) {
      write(json, data);
    }
  }

  /** Closing it neither closes nor flushes {@code out}. */
  private static JsonGenerator jsonGenerator(Writer out) throws IOException {
    return new JsonFactory()
        .createGenerator(out)
        .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
        .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
  }

  /** Block YAML, with collections of single values on one line. */
  public static String yaml(Object data) {
    return yaml(data, DumperOptions.FlowStyle.AUTO);
  }

  /** Block YAML with every value on a line of its own. */
  public static String blockYaml(Object data) {
    return yaml(data, DumperOptions.FlowStyle.BLOCK);
  }

  /** YAML on one line, with no line feed. */
  public static String yamlLine(Object data) {
    if (!(data instanceof Map || data instanceof Collection)) {
      return data.toString();
    }
    return yaml(data, DumperOptions.FlowStyle.FLOW).strip();
  }

  private static String yaml(Object data, DumperOptions.FlowStyle style) {
    var options = new DumperOptions();
    options.setWidth(Integer.MAX_VALUE);
    options.setDereferenceAliases(true);
    options.setDefaultFlowStyle(style);
    return new Yaml(options).dump(data);
  }

  private static String json(Object data, boolean indented) {
    var text = new StringWriter();
    try (JsonGenerator out = jsonGenerator(text)) {
      if (indented) {
        out.setPrettyPrinter(
            new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator("")));
      }
      write(out, data);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator out, Object data) throws IOException {
    if (data instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName(String.valueOf(entry.getKey()));
        write(out, entry.getValue());
      }
      out.writeEndObject();
    } else if (data instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(out, item);
      }
      out.writeEndArray();
    } else {
      out.writeObject(data);
    }
  }
}
