package io.acesim.telemetry.server;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.run.RunObserver;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.telemetry.recording.Recording;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletionException;

/**
 * The server.
 *
 * <pre>{@code
 * try (var dashboard = new Dashboard(ServerOptions.local(Optional.empty(), 1))) {
 *   dashboard.run("baseline", scenario);
 * }
 * }</pre>
 */
public final class Dashboard implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 256;
  private static final int IDLE_SECONDS = 120;
  private static final int WORKERS = 4;

  /** Small, so that a viewer that stops reading is noticed before the system holds much for it. */
  private static final int SEND_BUFFER_BYTES = 64 << 10;

  private final ServerOptions options;
  final Api api;
  private final Vertx vertx;
  private final int port;

  /** For the event loop's thread. */
  private int connections;

  /** Starts to listen, or throws an {@link InputException} that says why it cannot. */
  public Dashboard(ServerOptions options) {
    this(options, Duration.ofSeconds(1));
  }

  /**
   * A request waits {@code setUpWait} for its run to be set up, so that it can be refused if it is
   * wrong.
   */
  Dashboard(ServerOptions options, Duration setUpWait) {
    this.options = options;
    InetAddress address = options.address();
    api = new Api(options, setUpWait);
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(WORKERS)
                .setUseDaemonThread(true)
                // On a busy machine its warnings would be false, and they come with stack traces.
                .setBlockedThreadCheckInterval(Integer.MAX_VALUE)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    HttpServer server =
        vertx
            .createHttpServer(
                new HttpServerOptions()
                    .setHttp2ClearTextEnabled(false)
                    .setIdleTimeout(IDLE_SECONDS)
                    .setSendBufferSize(SEND_BUFFER_BYTES))
            .connectionHandler(this::admit)
            .exceptionHandler(brokenConnection -> {})
            .requestHandler(api.router(vertx));
    try {
      port =
          server
              .listen(
                  SocketAddress.inetSocketAddress(new InetSocketAddress(address, options.port())))
              .toCompletionStage()
              .toCompletableFuture()
              .join()
              .actualPort();
    } catch (CompletionException e) {
      close();
      throw new InputException(
          "Cannot serve on port %s of %s: %s. Choose another port, or 0 for any that is free."
              .formatted(
                  options.port(), options.bind(), requireNonNull(e.getCause()).getMessage()));
    }
    vertx.setPeriodic(EventStream.PERIOD_MILLIS, timer -> api.stream.send());
  }

  int port() {
    return port;
  }

  String token() {
    return options.token();
  }

  /** What to open in a browser, with the token. */
  public String address() {
    String host = options.hostNames().isEmpty() ? options.bind() : options.hostNames().get(0);
    return "http://%s:%s/?token=%s"
        .formatted(host.contains(":") ? "[" + host + "]" : host, port, options.token());
  }

  /** Puts a scenario on show and checks it. The caller runs it, through the recording. */
  public Recording watch(String name, Scenario scenario) {
    var run = new LiveRun(new Recording(name), Comparison.COMMAND_LINE, api.allowlist);
    run.scenario = scenario;
    api.registry.add(run);
    api.allowlist.grantFilesOf(scenario);
    run.recording.describe(scenario);
    return run.recording;
  }

  /** Puts a scenario on show and runs it on this thread. */
  public Result run(String name, Scenario scenario) {
    return watch(name, scenario).run(scenario, RunObserver.NONE);
  }

  /**
   * Shows how other work goes, such as a search, in place of what the last call showed. It is
   * cheap, and any thread may call it.
   *
   * @param shareDone from 0 to 1
   */
  public void showProgress(String name, double shareDone, String message) {
    api.task =
        Documents.map(
            "name",
            name,
            "progress",
            shareDone > 0 ? Math.min(1, shareDone) : 0,
            "message",
            api.allowlist.relativeIn(message));
  }

  /** Puts a sweep on show. The caller runs it, with this listener. */
  public SweepListener watch(Sweep sweep) {
    return api.sweeps.watch(sweep);
  }

  /** Also stops the runs that viewers started. */
  @Override
  public void close() {
    api.registry.allLive().values().forEach(LiveRun::stop);
    api.limits.stopAll();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  private void admit(HttpConnection connection) {
    connection.closeHandler(unused -> connections--);
    if (++connections > MOST_CONNECTIONS) {
      connection.close();
    }
  }
}
