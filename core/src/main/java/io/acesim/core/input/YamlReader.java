package io.acesim.core.input;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.acesim.core.input.TreeBuilder.Kind;
import io.acesim.core.input.TreeBuilder.Token;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Reads one document: with Jackson if it is JSON, which YAML 1.1 does not wholly include, and
 * otherwise with SnakeYAML. Scalars stay text, so nothing is guessed about their type.
 */
public final class YamlReader {
  /** Takes over the lists under one key, item by item, so that they need not be held. */
  public interface Lists {
    String key();

    /** Where the items go of a list that the document will hold as the empty {@code standIn}. */
    Consumer<Field> open(List<Node> standIn);
  }

  /** Makes something of a text. */
  public interface TextParser<T> {
    T parse(Reader text) throws IOException;
  }

  /** A text that can be read more than once. */
  public interface Source {
    <T> T read(TextParser<T> parser);
  }

  private record InMemory(String text) implements Source {
    @Override
    public <T> T read(TextParser<T> parser) {
      try {
        return parser.parse(new StringReader(text));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final Origin origin;
  private final boolean numbered;
  private final @Nullable Lists lists;

  private YamlReader(Origin origin, boolean numbered, @Nullable Lists lists) {
    this.origin = origin;
    this.numbered = numbered;
    this.lists = lists;
  }

  /** Parses a document that may be too large to hold. */
  public static Node stream(Source source, Origin origin, Lists lists) {
    return new YamlReader(origin, true, lists).document(source);
  }

  public static Field read(Path file, FileGuard guard) {
    return new Field("", parse(TextFiles.read(file, guard), Origin.of(file)), guard);
  }

  /** Parses a document; each node has {@code origin} with its own line. */
  public static Node parse(String text, Origin origin) {
    return new YamlReader(origin, true, null).document(new InMemory(text));
  }

  /** Parses a value from the command line, which has no lines to name. */
  public static Node parseValue(String text, Origin origin) {
    return new YamlReader(origin, false, null).document(new InMemory(text));
  }

  private Node document(Source source) {
    if ("{[\"".indexOf(source.read(YamlReader::firstCharacter)) < 0) {
      return source.read(text -> yaml(new DocumentText(text, origin), null));
    }
    Optional<JsonProcessingException> notJson =
        source.read(text -> JsonReader.fault(new DocumentText(text, origin)));
    return source.read(
        text ->
            notJson.isEmpty()
                ? JsonReader.document(new DocumentText(text, origin), origin, numbered, lists)
                : yaml(new DocumentText(text, origin), notJson.get()));
  }

  private static int firstCharacter(Reader text) throws IOException {
    int next = text.read();
    while (Character.isWhitespace(next)) {
      next = text.read();
    }
    return next;
  }

  private Node yaml(DocumentText text, @Nullable JsonProcessingException notJson)
      throws IOException {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    Parser parser = new ParserImpl(new StreamReader(text), options);
    try {
      parser.getEvent();
      if (parser.getEvent().is(Event.ID.StreamEnd)) {
        return new Node.Scalar("", false, origin);
      }
      TreeBuilder.Tokens tokens =
          () -> {
            text.valueEnded();
            return token(parser.getEvent());
          };
      Node root = new TreeBuilder(tokens, origin, numbered, lists).value(tokens.next());
      parser.getEvent();
      if (!parser.checkEvent(Event.ID.StreamEnd)) {
        throw at(parser.peekEvent().getStartMark().getLine())
            .error("a second YAML document starts here; a file holds one.");
      }
      return root;
    } catch (MarkedYAMLException e) {
      // The parser that got further is the one that the text was meant for.
      if (notJson != null
          && notJson.getLocation() != null
          && notJson.getLocation().getCharOffset() > e.getProblemMark().getIndex() + 1) {
        throw JsonReader.error(notJson, origin);
      }
      throw at(e.getProblemMark().getLine()).error(cause(e.getProblem()));
    } catch (YAMLException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw origin.error("not valid YAML: " + e.getMessage() + ".");
    }
  }

  private static Token token(Event event) {
    int line = event.getStartMark().getLine() + 1;
    if (event instanceof ScalarEvent scalar) {
      Kind kind = scalar.isPlain() ? Kind.PLAIN : Kind.QUOTED;
      return new Token(kind, scalar.getValue(), scalar.getAnchor(), line);
    } else if (event instanceof CollectionStartEvent start) {
      Kind kind = start.is(Event.ID.MappingStart) ? Kind.MAPPING : Kind.SEQUENCE;
      return new Token(kind, "", start.getAnchor(), line);
    } else if (event instanceof AliasEvent alias) {
      return new Token(Kind.ALIAS, alias.getAnchor(), null, line);
    }
    return new Token(Kind.END, "", null, line);
  }

  private static String cause(String problem) {
    if (problem.contains("stream end") || problem.contains("end of stream")) {
      return "the text ends inside a bracket or a quotation. Is it cut short?";
    } else if (problem.contains("TAB")) {
      return "not valid YAML: it is indented with a tab. Use spaces.";
    } else if (problem.contains("mapping values are not allowed")
        || problem.contains("<block end>")) {
      return "not valid YAML: "
          + problem
          + ". Check the indentation, and that comments start with #.";
    }
    return "not valid YAML: " + problem + ".";
  }

  private Origin at(int zeroBasedLine) {
    return numbered ? origin.atLine(zeroBasedLine + 1) : origin;
  }
}
