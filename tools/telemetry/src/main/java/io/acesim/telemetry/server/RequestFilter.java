package io.acesim.telemetry.server;

import io.vertx.core.Handler;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lets through only requests that name this server, come from its own page, and have its token. */
final class RequestFilter implements Handler<RoutingContext> {
  private static final Pattern AUTHORITY = Pattern.compile("(?:\\[([^]]+)]|([^:]+))(?::\\d+)?");
  private static final String BEARER = "Bearer ";

  private final Set<String> names = new HashSet<>(List.of("localhost", "127.0.0.1", "::1"));
  private final String token;

  RequestFilter(ServerOptions options) {
    token = options.token();
    Stream.concat(Stream.of(options.bind()), options.hostNames().stream())
        .forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
  }

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    if (context.response().writeQueueFull()) {
      // It asks for more without having read the last answer.
      request.connection().close();
      return;
    }
    context
        .response()
        .putHeader("Cache-Control", "no-store")
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Referrer-Policy", "same-origin")
        .putHeader("Cross-Origin-Resource-Policy", "same-origin")
        .putHeader(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:; connect-src 'self'; frame-ancestors 'none'");
    requireOwnHostAndOrigin(request);
    if (!carriesToken(request)) {
      signIn(context);
    } else if (request.method().equals(HttpMethod.POST)
        && !header(request, "Content-Type").startsWith("application/json")) {
      // A form on another site can post anything else without asking first.
      throw new HttpError(HttpError.NOT_JSON, "Send a body of type application/json.");
    } else {
      context.next();
    }
  }

  /** Any port will do, since a tunnel changes it; a rebound DNS name will not. */
  private void requireOwnHostAndOrigin(HttpServerRequest request) {
    String host = header(request, "Host").toLowerCase(Locale.ROOT);
    Matcher parts = AUTHORITY.matcher(host);
    String name = parts.matches() ? Objects.requireNonNullElse(parts.group(1), parts.group(2)) : "";
    if (!names.contains(name) && !name.equals(request.localAddress().hostAddress())) {
      throw new HttpError(
          HttpError.FORBIDDEN, "This server does not go by that Host. Add it with --allow-host.");
    }
    String origin = request.getHeader("Origin");
    if (origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !origin.equalsIgnoreCase("https://" + host)) {
      throw new HttpError(HttpError.FORBIDDEN, "Requests from another Origin are refused.");
    }
  }

  private boolean carriesToken(HttpServerRequest request) {
    String header = header(request, "Authorization");
    Cookie cookie = request.getCookie(cookieName(request));
    return (header.startsWith(BEARER) && isToken(header.substring(BEARER.length())))
        || (cookie != null && isToken(cookie.getValue()));
  }

  /** Trades a token in the address for a cookie. */
  private void signIn(RoutingContext context) {
    String given = context.request().getParam("token", "");
    if (!context.request().path().equals("/") || !isToken(given)) {
      context.response().putHeader("WWW-Authenticate", "Bearer");
      throw new HttpError(
          HttpError.NO_TOKEN,
          "The token is missing or wrong. Open the address that acesim printed, which ends in ?token=TOKEN, or send the header Authorization: Bearer TOKEN.");
    }
    context
        .response()
        .addCookie(
            Cookie.cookie(cookieName(context.request()), given)
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.STRICT));
    context.next();
  }

  private boolean isToken(String given) {
    return MessageDigest.isEqual(
        given.getBytes(StandardCharsets.UTF_8), token.getBytes(StandardCharsets.UTF_8));
  }

  private static String header(HttpServerRequest request, String name) {
    return Objects.requireNonNullElse(request.getHeader(name), "");
  }

  /** Cookies ignore ports, and one machine may run several servers. */
  private static String cookieName(HttpServerRequest request) {
    return "acesim-" + request.localAddress().port();
  }
}
