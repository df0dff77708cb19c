package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Server-sent events, each a whole snapshot. So nothing is queued for a viewer that is behind: it
 * misses some, and gets the latest when it catches up. For the event loop's thread.
 */
final class EventStream {
  static final long PERIOD_MILLIS = 200;
  static final int MOST_VIEWERS = 128;

  /** An unchanged snapshot is repeated this often, which keeps connections open. */
  private static final int PERIODS_BETWEEN_REPEATS = 50;

  private final Supplier<Map<String, Object>> snapshot;

  /** Each viewer, and whether it has had the latest event. */
  private final Map<HttpServerResponse, Boolean> viewers = new ConcurrentHashMap<>();

  private final AtomicLong skipped = new AtomicLong();
  private String latest = "";
  private int periods;

  EventStream(Supplier<Map<String, Object>> snapshot) {
    this.snapshot = snapshot;
  }

  int viewers() {
    return viewers.size();
  }

  /** Events not sent because their viewer had yet to read earlier ones. */
  long skipped() {
    return skipped.get();
  }

  void join(HttpServerResponse viewer) {
    if (viewers.size() >= MOST_VIEWERS) {
      throw new HttpError(
          HttpError.TOO_MANY, "No more than " + MOST_VIEWERS + " may watch at once.");
    }
    viewer.setChunked(true).putHeader("Content-Type", "text/event-stream; charset=utf-8");
    viewer.closeHandler(unused -> viewers.remove(viewer));
    viewer.write("retry: 1000\n\n");
    viewers.put(viewer, false);
    send();
  }

  void send() {
    if (viewers.isEmpty()) {
      return;
    }
    String now = Documents.jsonLine(snapshot.get());
    boolean news = !now.equals(latest) || ++periods % PERIODS_BETWEEN_REPEATS == 0;
    latest = now;
    Buffer event = Buffer.buffer("event: snapshot\ndata: " + now + "\n\n");
    viewers.keySet().removeIf(HttpServerResponse::closed);
    for (Map.Entry<HttpServerResponse, Boolean> entry : viewers.entrySet()) {
      HttpServerResponse viewer = entry.getKey();
      if (viewer.writeQueueFull()) {
        skipped.addAndGet(news ? 1 : 0);
        entry.setValue(false);
      } else if (news || !entry.getValue()) {
        viewer.write(event);
        entry.setValue(true);
      }
    }
  }
}
