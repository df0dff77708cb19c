package io.acesim.core;

/** Input that is refused. The message names the file, line and key where they are known. */
public class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The message is shown to the user as it is. */
  public InputException(String message) {
    super(message);
  }
}
