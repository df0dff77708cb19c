package io.acesim.telemetry.server;

import io.acesim.core.output.Content;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletionException;

/** A reply that is made no faster than its viewer reads it. Not for the event loop's thread. */
final class Download extends OutputStream {
  private static final int CHUNK_BYTES = 64 << 10;

  private final HttpServerResponse response;

  private Download(HttpServerResponse response) {
    this.response = response;
  }

  static void send(HttpServerResponse response, Content content) throws IOException {
    var out = new BufferedOutputStream(new Download(response.setChunked(true)), CHUNK_BYTES);
    content.writeTo(out);
    out.flush();
    response.end();
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    Buffer chunk = Buffer.buffer(length).appendBytes(bytes, from, length);
    try {
      response.write(chunk).toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new IOException("the viewer has left", e);
    }
  }
}
