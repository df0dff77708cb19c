package io.acesim.telemetry.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Documents;
import io.acesim.telemetry.Scenarios;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Speaks HTTP to a test's own dashboard by hand, since the JDK's client will not set Host. */
record Client(Dashboard dashboard) {
  /** So long a wait for set-up that a wrong request is refused however busy the machine is. */
  static final Duration PATIENT = Duration.ofMinutes(1);

  record Reply(int status, String head, String body) {
    JsonObject json() {
      assertThat(status).as(body).isEqualTo(200);
      return new JsonObject(body);
    }
  }

  Reply get(String path, String... headers) {
    return call("GET " + path, "", headers);
  }

  Reply post(String path, Object... keysAndValues) {
    return call(
        "POST " + path,
        Documents.jsonLine(Documents.map(keysAndValues)),
        "Content-Type: application/json");
  }

  Reply call(String request, String body, String... headers) {
    try (Socket socket = send(request, body, headers)) {
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1)
              .split("\r\n\r\n", 2);
      String bytes = parts[0].contains("chunked") ? joined(parts[1]) : parts[1];
      return new Reply(
          Integer.parseInt(parts[0].substring(9, 12)),
          parts[0],
          new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails unless the last, empty chunk has come. */
  private static String joined(String chunks) {
    var body = new StringBuilder();
    for (int at = 0, size = -1; size != 0; ) {
      int start = chunks.indexOf("\r\n", at) + 2;
      size = Integer.parseInt(chunks, at, start - 2, 16);
      body.append(chunks, start, start + size);
      at = start + size + 2;
    }
    return body.toString();
  }

  /** Headers replace the usual ones of the same name. */
  Socket send(String request, String body, String... headers) throws IOException {
    var all = new LinkedHashMap<String, String>();
    List<String> usual =
        List.of(
            "Host: localhost:" + dashboard.port(),
            "Connection: close",
            "Authorization: Bearer " + dashboard.token(),
            "Content-Length: " + body.getBytes(StandardCharsets.UTF_8).length);
    Stream.concat(usual.stream(), Stream.of(headers))
        .forEach(header -> all.put(header.split(":", 2)[0], header));
    var socket = new Socket();
    socket.setReceiveBufferSize(16 << 10);
    socket.setSoTimeout(30_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), dashboard.port()));
    String text = request + " HTTP/1.1\r\n" + String.join("\r\n", all.values()) + "\r\n\r\n" + body;
    socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    return socket;
  }

  JsonObject awaitState(int run, String state) {
    Scenarios.await(
        "run " + run + " to be " + state,
        () -> get("/api/runs/" + run).json().getString("state").equals(state));
    return get("/api/runs/" + run).json();
  }

  /** The run that a request starts, once it is done. */
  JsonObject finished(String path, Object... keysAndValues) {
    return awaitState(post(path, keysAndValues).json().getInteger("id"), "done");
  }
}
