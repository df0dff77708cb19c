package io.acesim.core.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.JsonTokenId;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.acesim.core.InputException;
import io.acesim.core.input.TreeBuilder.Kind;
import io.acesim.core.input.TreeBuilder.Token;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes {@link Node}s of JSON: a whole document, or one value of a stream. */
public final class JsonReader {
  private static final JsonFactory STRICT = new JsonFactory();

  /** Python writes NaN, and profilers copy names without escaping them. */
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  private JsonReader() {}

  /** Parses a text that is part of something else, at {@code origin}. */
  public static Node parse(String text, Origin origin) {
    try (JsonParser json = FACTORY.createParser(text)) {
      json.nextToken();
      return new TreeBuilder(() -> next(json), origin, false, null).value(token(json));
    } catch (IOException e) {
      throw origin.error("holds JSON that is not valid.");
    }
  }

  /** The value that starts at the parser's current token. Each node has its own line. */
  public static Node value(JsonParser json, Origin file) throws IOException {
    return new TreeBuilder(() -> next(json), file, true, null).value(token(json));
  }

  public static Origin at(JsonParser json, Origin file) {
    return file.atLine(json.currentTokenLocation().getLineNr());
  }

  /** What to tell the user when the parser gives up. */
  public static InputException error(JsonProcessingException failure, Origin file) {
    Origin where =
        failure.getLocation() == null ? file : file.atLine(failure.getLocation().getLineNr());
    String cause = String.valueOf(failure.getOriginalMessage());
    return where.error(
        failure instanceof JsonEOFException || cause.contains("end-of-input")
            ? "the JSON ends too soon. Is it cut short?"
            : "not valid JSON: " + cause + ".");
  }

  /** Why the text is not one JSON value; empty if it is. */
  static Optional<JsonProcessingException> fault(DocumentText text) throws IOException {
    try (JsonParser json = STRICT.createParser(text)) {
      JsonToken first = json.nextToken();
      while (!json.getParsingContext().inRoot()) {
        text.valueEnded();
        json.nextToken();
      }
      return first != null && json.nextToken() == null
          ? Optional.empty()
          : Optional.of(new JsonParseException(json, "a file holds one value"));
    } catch (JsonProcessingException e) {
      return Optional.of(e);
    }
  }

  /** Parses a text that has no {@link #fault}. */
  static Node document(
      DocumentText text, Origin origin, boolean numbered, YamlReader.@Nullable Lists lists)
      throws IOException {
    try (JsonParser json = STRICT.createParser(text)) {
      TreeBuilder.Tokens tokens =
          () -> {
            text.valueEnded();
            return next(json);
          };
      return new TreeBuilder(tokens, origin, numbered, lists).value(tokens.next());
    }
  }

  private static Token next(JsonParser json) throws IOException {
    json.nextToken();
    return token(json);
  }

  private static Token token(JsonParser json) throws IOException {
    Kind kind =
        switch (json.currentTokenId()) {
          case JsonTokenId.ID_START_OBJECT -> Kind.MAPPING;
          case JsonTokenId.ID_START_ARRAY -> Kind.SEQUENCE;
          case JsonTokenId.ID_END_OBJECT, JsonTokenId.ID_END_ARRAY -> Kind.END;
          case JsonTokenId.ID_FIELD_NAME, JsonTokenId.ID_STRING -> Kind.QUOTED;
          default -> Kind.PLAIN;
        };
    String text = json.hasCurrentToken() ? json.getText() : "";
    return new Token(kind, text, null, json.currentTokenLocation().getLineNr());
  }
}
