package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.Content;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.scenario.Keys;
import io.acesim.telemetry.export.FrontEnd;
import io.acesim.telemetry.export.Trace;
import io.acesim.telemetry.recording.RunControl;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes. None of them maps a URL to a file. */
final class Api {
  static final int LONGEST_BODY_BYTES = 1 << 20;

  private static final int SPANS_IN_A_REPLY = 10_000;
  private static final int DOWNLOADS_AT_ONCE = 4;
  private static final String JSON = "application/json";
  private static final String HTML = "text/html; charset=utf-8";

  final RunRegistry registry = new RunRegistry();
  final FileAllowlist allowlist;
  final SweepRegistry sweeps;
  final LimitsRegistry limits;
  final EventStream stream = new EventStream(this::snapshot);

  /** What the command line is doing apart from runs; empty if it has not said. */
  volatile Map<String, Object> task = Map.of();

  private final ServerOptions options;
  final RunLauncher launcher;
  private final ServedFolder folder;

  Api(ServerOptions options, Duration setUpWait) {
    this.options = options;
    allowlist = new FileAllowlist(options.folder());
    launcher = new RunLauncher(registry, allowlist, options.maxRuns(), setUpWait);
    folder = new ServedFolder(allowlist);
    limits = new LimitsRegistry(registry, launcher, allowlist);
    sweeps = new SweepRegistry(registry, launcher, allowlist);
  }

  Router router(Vertx vertx) {
    Router router = Router.router(vertx);
    router.route().handler(new RequestFilter(options)).failureHandler(this::explain);
    router.errorHandler(HttpError.BAD_REQUEST, this::explain);
    router.post().handler(BodyHandler.create(false).setBodyLimit(LONGEST_BODY_BYTES));

    // Threads of their own, so that slow viewers' downloads hold up no other request.
    WorkerExecutor downloads =
        vertx.createSharedWorkerExecutor("acesim-download", DOWNLOADS_AT_ONCE);
    Buffer page = Buffer.buffer(FrontEnd.live());
    String grafana = TextFiles.bundled(Api.class, "grafana.json").orElseThrow();
    router
        .get("/")
        .handler(context -> context.response().putHeader("Content-Type", HTML).end(page));
    router.get("/api/events").handler(context -> stream.join(context.response()));
    text(router.get("/metrics"), Metrics.CONTENT_TYPE, context -> Metrics.of(registry, stream));
    text(router.get("/grafana.json"), JSON, context -> grafana);
    download(downloads, router.get("/report.html"), HTML, this::report);
    json(router.get("/api/snapshot"), context -> snapshot());
    json(router.get("/api/catalog"), context -> catalog());
    json(router.post("/api/open"), this::open);
    json(router.post("/api/runs"), context -> Map.of("id", launcher.submit(body(context))));
    text(router.get("/api/runs/:id"), JSON, context -> registry.get(id(context)).detail());
    json(router.delete("/api/runs/:id"), this::remove);
    json(router.get("/api/runs/:id/timeline"), this::timeline);
    download(downloads, router.get("/api/runs/:id/trace.json"), JSON, this::trace);
    json(router.post("/api/runs/:id/limits"), context -> limits.start(id(context)));
    json(router.get("/api/runs/:id/limits"), context -> limits.find(id(context)).orElse(Map.of()));
    json(router.post("/api/sweeps"), context -> Map.of("id", sweeps.open(path(context))));
    json(router.get("/api/sweeps/:id"), context -> sweeps.detail(id(context)));
    json(
        router.post("/api/sweeps/:id/points/:point"),
        context -> Map.of("id", sweeps.openPoint(id(context), number(context, "point"))));
    for (RunControl control : RunControl.values()) {
      json(router.post("/api/runs/:id/" + Names.of(control)), context -> control(context, control));
    }
    router
        .route()
        .handler(
            context ->
                context.fail(
                    new HttpError(HttpError.NOT_FOUND, "There is no such page or method.")));
    return router;
  }

  private Map<String, Object> snapshot() {
    Map<String, Object> snapshot = registry.snapshot();
    snapshot.put("sweeps", sweeps.summaries());
    if (!task.isEmpty()) {
      snapshot.put("task", task);
    }
    return snapshot;
  }

  private Object catalog() {
    var meanings = new LinkedHashMap<String, String>();
    Keys.of(Context.DEFAULT).byPath().forEach((path, key) -> meanings.put(path, key.description()));
    return Documents.map("examples", Catalog.examples(), "keys", meanings, "files", folder.list());
  }

  private Object open(RoutingContext context) {
    return Map.of(
        "ids", ResultReader.open(path(context), allowlist).stream().map(registry::add).toList());
  }

  private Object remove(RoutingContext context) {
    registry.remove(id(context));
    limits.forgetRemovedRuns();
    return Map.of();
  }

  private Object control(RoutingContext context, RunControl control) {
    LiveRun run = registry.live(id(context));
    if (run.ended()) {
      throw new HttpError(HttpError.CONFLICT, "The run has ended.");
    }
    run.recording.control(control);
    return Map.of();
  }

  private Object timeline(RoutingContext context) {
    return registry
        .get(id(context))
        .timeline(number(context, "generation"), number(context, "from"), SPANS_IN_A_REPLY);
  }

  private Content trace(RoutingContext context) {
    LiveRun run = registry.live(id(context));
    if (!run.ended()) {
      throw new HttpError(HttpError.CONFLICT, "The trace is ready when the run has ended.");
    }
    return Content.text(out -> Trace.write(out, List.of(run.recording)));
  }

  /** Of the runs that {@code run} parameters name, or else of all, and of a {@code sweep}. */
  private Content report(RoutingContext context) {
    List<String> wanted = context.queryParam("run");
    Stream<Integer> runs =
        wanted.isEmpty()
            ? registry.all().keySet().stream()
            : wanted.stream().map(id -> whole("run", id)).distinct();
    Optional<Map<String, Object>> sweep =
        context.queryParam("sweep").stream()
            .findFirst()
            .map(id -> sweeps.detail(whole("sweep", id)));
    return Content.text(FrontEnd.report(runs.map(this::document).toList(), sweep)::writeTo);
  }

  private Map<String, Object> document(int id) {
    ShownRun run = registry.get(id);
    Map<String, Object> document = run.document();
    document.put("comparison", run.comparison().toData());
    limits
        .find(id)
        .filter(found -> found.containsKey("doubled"))
        .ifPresent(found -> document.put("limits", found));
    return document;
  }

  /** JSON or YAML, read as a file is, so that a refusal names the key. */
  private Field body(RoutingContext context) {
    Origin origin = allowlist.origin("request");
    byte[] bytes = context.body().isEmpty() ? new byte[0] : context.body().buffer().getBytes();
    return new Field("", YamlReader.parse(TextFiles.decode(bytes, origin), origin), allowlist);
  }

  private Field path(RoutingContext context) {
    return body(context).allowOnly("path").get("path");
  }

  private static int id(RoutingContext context) {
    return whole("id", context.pathParam("id"));
  }

  private static int number(RoutingContext context, String name) {
    return whole(name, context.request().getParam(name, "0"));
  }

  private static int whole(String name, String text) {
    return new Field(name, new Node.Scalar(text, false, Origin.named("request")))
        .integer(0, Integer.MAX_VALUE);
  }

  private static void json(Route route, Function<RoutingContext, Object> answer) {
    text(route, JSON, answer.andThen(Documents::jsonLine));
  }

  private static void text(Route route, String type, Function<RoutingContext, String> answer) {
    route.blockingHandler(
        context -> {
          String body = answer.apply(context);
          context.response().putHeader("Content-Type", type).end(body);
        },
        false);
  }

  private static void download(
      WorkerExecutor threads, Route route, String type, Function<RoutingContext, Content> answer) {
    route.handler(
        context ->
            threads
                .executeBlocking(
                    () -> {
                      Content content = answer.apply(context);
                      Download.send(context.response().putHeader("Content-Type", type), content);
                      return content;
                    },
                    false)
                .onFailure(context::fail));
  }

  private void explain(RoutingContext context) {
    Throwable failure = context.failure();
    int status = context.statusCode() < 0 ? 500 : context.statusCode();
    String message = failure == null ? "The request was refused." : failure.toString();
    if (failure instanceof HttpError error) {
      status = error.status;
      message = error.getMessage();
    } else if (failure instanceof InputException) {
      status = HttpError.BAD_REQUEST;
      message = failure.getMessage();
    } else if (status == HttpError.TOO_LARGE) {
      message = "A request may have at most 1 MiB. Put a large scenario in the served folder.";
    }
    if (!context.response().headWritten() && !context.response().closed()) {
      context
          .response()
          .setStatusCode(status)
          .putHeader("Content-Type", JSON)
          .end(Documents.jsonLine(Map.of("error", allowlist.relativeIn(String.valueOf(message)))));
    } else if (!context.response().ended()) {
      // A download that broke off must not look whole.
      context.request().connection().close();
    }
  }
}
