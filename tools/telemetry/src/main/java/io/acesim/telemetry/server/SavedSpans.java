package io.acesim.telemetry.server;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A saved timeline's rows, in blocks of compressed JSON. As objects, 200,000 rows would take about
 * 80 MB, and a comparison has that many for each variant.
 */
final class SavedSpans {
  static final SavedSpans NONE = new SavedSpans(List.of(), 0);

  private static final int BLOCK_ROWS = 1000;

  private final List<byte[]> blocks;
  private final int size;

  private SavedSpans(List<byte[]> blocks, int size) {
    this.blocks = blocks;
    this.size = size;
  }

  /** Reads the array at whose start the parser stands. */
  static SavedSpans read(JsonParser json) throws IOException {
    var factory = new JsonFactory();
    var blocks = new ArrayList<byte[]>();
    int size = 0;
    for (json.nextToken(); !json.hasToken(JsonToken.END_ARRAY); ) {
      var bytes = new ByteArrayOutputStream();
      try (JsonGenerator block = factory.createGenerator(new DeflaterOutputStream(bytes))) {
        block.writeStartArray();
        do {
          block.copyCurrentStructure(json);
          size++;
        } while (json.nextToken() != JsonToken.END_ARRAY && size % BLOCK_ROWS != 0);
        block.writeEndArray();
      }
      blocks.add(bytes.toByteArray());
    }
    return new SavedSpans(blocks, size);
  }

  /** A view for one thread, which holds one block at a time as objects. */
  List<Object> rows() {
    return new AbstractList<>() {
      private int held = -1;
      private List<?> rows = List.of();

      @Override
      public int size() {
        return size;
      }

      @Override
      public Object get(int index) {
        if (index / BLOCK_ROWS != held) {
          held = index / BLOCK_ROWS;
          rows = inflate(blocks.get(held));
        }
        return rows.get(index % BLOCK_ROWS);
      }
    };
  }

  private static List<?> inflate(byte[] block) {
    try (InputStream json = new InflaterInputStream(new ByteArrayInputStream(block))) {
      return new JsonArray(Buffer.buffer(json.readAllBytes())).getList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
