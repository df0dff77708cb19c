package io.acesim.telemetry.server;

/** A request that will not be met, with the HTTP status that says why. */
final class HttpError extends RuntimeException {
  private static final long serialVersionUID = 1;

  static final int BAD_REQUEST = 400;
  static final int NO_TOKEN = 401;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int TOO_LARGE = 413;
  static final int NOT_JSON = 415;
  static final int TOO_MANY = 429;

  final int status;

  HttpError(int status, String message) {
    super(message);
    this.status = status;
  }
}
