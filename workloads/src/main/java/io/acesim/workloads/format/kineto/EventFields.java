package io.acesim.workloads.format.kineto;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of one event, which may come in any order. Numbers that are absent are -1. */
final class EventFields {
  static final long NO_TIME = Long.MIN_VALUE;

  /** Later than any clock, and early enough for sums of nanoseconds to fit a long. */
  private static final double LIMIT_US = 4e15;

  String phase = "";
  String category = "";
  String name = "";
  long process;
  long thread;
  long startNs = NO_TIME;
  long durationNs = NO_TIME;
  long device = -1;
  long stream = -1;
  long correlation = -1;
  long awaitedStream = -1;
  long awaitedRecord = -1;
  long bytes;
  double blocks;
  double blocksPerSm;
  List<List<Long>> shapes = List.of();
  List<String> types = List.of();
  List<String> values = List.of();
  @Nullable CollectiveArgs collective;

  /** Reads the object that starts at the current token. */
  EventFields(JsonParser json) throws IOException {
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      switch (key) {
        case "ph" -> phase = json.getText();
        case "cat" -> category = json.getText();
        case "name" -> name = json.getText();
        case "pid" -> process = identity(json);
        case "tid" -> thread = identity(json);
        case "ts" -> startNs = nanoseconds(json);
        case "dur" -> durationNs = nanoseconds(json);
        case "args" -> {
          if (value == JsonToken.START_OBJECT) {
            arguments(json);
          }
        }
        default -> {}
      }
      json.skipChildren();
    }
  }

  private void arguments(JsonParser json) throws IOException {
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      switch (key) {
        case "device" -> device = number(json);
        case "stream" -> stream = identity(json);
        case "correlation" -> correlation = number(json);
        case "wait_on_stream" -> awaitedStream = number(json);
        case "wait_on_cuda_event_record_corr_id" -> awaitedRecord = number(json);
        case "bytes" -> bytes = Math.max(0, number(json));
        case "grid" -> blocks = product(numbers(json));
        case "blocks per SM" ->
            blocksPerSm = json.currentToken().isNumeric() ? json.getDoubleValue() : 0;
        case "Input Dims", "Input dims" -> shapes = list(json, EventFields::numbers);
        case "Input type" -> types = list(json, JsonParser::getText);
        case "Collective name" -> collective().name = json.getText();
        case "dtype" -> collective().type = json.getText();
        case "In msg nelems" -> collective().inElements = number(json);
        case "Out msg nelems" -> collective().outElements = number(json);
        case "Group size" -> collective().groupSize = number(json);
        case "Src Rank", "Dst Rank" -> collective().peer = number(json);
        case "Rank" -> collective().place = number(json);
        case "In split size" -> collective().inSplits = listText(json);
        case "Concrete Inputs" -> values = list(json, JsonParser::getText);
        case "Global rank stride" -> collective().rankStride = number(json);
        case "Process Group Name" -> collective().groupName = json.getText();
        case "Process Group Ranks" -> collective().ranks = listText(json);
        default -> {}
      }
      json.skipChildren();
    }
  }

  private static String listText(JsonParser json) throws IOException {
    return json.isExpectedStartArrayToken() ? numbers(json).toString() : json.getText();
  }

  private CollectiveArgs collective() {
    if (collective == null) {
      collective = new CollectiveArgs();
    }
    return collective;
  }

  private interface Item<T> {
    T read(JsonParser json) throws IOException;
  }

  private static <T> List<T> list(JsonParser json, Item<T> item) throws IOException {
    var items = new ArrayList<T>(4);
    if (json.isExpectedStartArrayToken()) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(item.read(json));
        json.skipChildren();
      }
    }
    return items;
  }

  private static List<Long> numbers(JsonParser json) throws IOException {
    return list(json, EventFields::number);
  }

  private static double product(List<Long> sides) {
    double product = sides.isEmpty() ? 0 : 1;
    for (long side : sides) {
      product *= (double) Math.max(0, side);
    }
    return product;
  }

  /** Tools that rewrite a trace may quote its numbers. */
  private static long number(JsonParser json) throws IOException {
    return json.currentToken().isNumeric() || json.hasToken(JsonToken.VALUE_STRING)
        ? (long) json.getValueAsDouble(-1)
        : -1;
  }

  /** A thread or stream, which may be named by a number or by any text. */
  private static long identity(JsonParser json) throws IOException {
    if (json.currentToken().isNumeric()) {
      return number(json);
    }
    String text = json.getText();
    return text.matches("\\d{1,15}")
        ? Long.parseLong(text)
        : Integer.toUnsignedLong(text.hashCode());
  }

  /** From the digits, since a double cannot hold an epoch's microseconds with three decimals. */
  private static long nanoseconds(JsonParser json) throws IOException {
    String text = json.getText();
    int point = text.indexOf('.');
    try {
      if (text.contains("e") || text.contains("E") || text.startsWith("-")) {
        double micros = Double.parseDouble(text);
        return Math.abs(micros) < LIMIT_US ? Math.round(1000 * micros) : NO_TIME;
      }
      long whole = Long.parseLong(text, 0, point < 0 ? text.length() : point, 10);
      long part = point < 0 ? 0 : Long.parseLong(text + "000", point + 1, point + 4, 10);
      return (double) whole < LIMIT_US ? 1000 * whole + part : NO_TIME;
    } catch (NumberFormatException e) {
      return NO_TIME;
    }
  }
}
