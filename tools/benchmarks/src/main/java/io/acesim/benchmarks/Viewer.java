package io.acesim.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;

/** Asks a dashboard for what its page would: at each event, the first run and its new spans. */
final class Viewer {
  private static final Pattern PAGE =
      Pattern.compile("\"generation\":(\\d+),\"from\":(\\d+),\"total\":(\\d+)");
  private static final int SPANS_IN_A_REPLY = 10_000;

  private final URI address;
  private final CountDownLatch attached = new CountDownLatch(1);
  private final CompletableFuture<Void> following;
  private int generation;
  private int spans;

  /** Returns once it has had its first event. */
  Viewer(String address) throws InterruptedException {
    this.address = URI.create(address);
    following = CompletableFuture.runAsync(this::follow, work -> new Thread(work).start());
    attached.await();
  }

  void awaitEnd() {
    following.join();
  }

  private void follow() {
    try (var events =
        new BufferedReader(new InputStreamReader(open("events"), StandardCharsets.UTF_8))) {
      for (String line = events.readLine(); line != null; line = events.readLine()) {
        if (line.contains("\"state\":\"done\"")) {
          return;
        } else if (line.startsWith("data:")) {
          refresh();
          attached.countDown();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      attached.countDown();
    }
  }

  private void refresh() throws IOException {
    read("runs/1");
    int goal = Integer.MAX_VALUE;
    while (spans < goal) {
      String reply = read("runs/1/timeline?generation=" + generation + "&from=" + spans);
      var page = PAGE.matcher(reply).results().findFirst().orElseThrow();
      int total = Integer.parseInt(page.group(3));
      generation = Integer.parseInt(page.group(1));
      spans = Math.min(total, Integer.parseInt(page.group(2)) + SPANS_IN_A_REPLY);
      goal = Math.min(goal, total);
    }
  }

  private String read(String path) throws IOException {
    try (InputStream in = open(path)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private InputStream open(String path) throws IOException {
    URLConnection connection =
        address.resolve("api/" + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Authorization", address.getQuery().replace("token=", "Bearer "));
    return connection.getInputStream();
  }
}
