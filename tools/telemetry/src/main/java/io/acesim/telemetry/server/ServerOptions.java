package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How to serve.
 *
 * @param bind an address or a host name
 * @param port 0 for any that is free
 * @param token what every request must carry
 * @param hostNames names that requests may call the server by, besides its address and localhost
 * @param folder the only place that submitted scenarios may read files from
 * @param maxRuns how many submitted runs may go on at once
 */
public record ServerOptions(
    String bind,
    int port,
    String token,
    List<String> hostNames,
    Optional<Path> folder,
    int maxRuns) {
  public static final String LOOPBACK = "127.0.0.1";

  private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9._~-]{16,256}");

  public ServerOptions {
    if (port < 0 || port > 65535) {
      throw new InputException("The port must be from 0 to 65535, found " + port + ".");
    } else if (maxRuns < 1) {
      throw new InputException("--max-runs: must be at least 1, found " + maxRuns + ".");
    } else if (!TOKEN.matcher(token).matches()) {
      throw new InputException(
          "The token must be 16 to 256 letters, digits or . _ ~ -. Try the output of: openssl rand -hex 16");
    } else if (folder.isPresent() && !Files.isDirectory(folder.get())) {
      throw Origin.of(folder.get()).error("is not a folder.");
    }
  }

  /** 192 random bits. */
  public static String newToken() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** On loopback and any free port, with a new token. */
  public static ServerOptions local(Optional<Path> folder, int maxRuns) {
    return new ServerOptions(LOOPBACK, 0, newToken(), List.of(), folder, maxRuns);
  }

  InetAddress address() {
    try {
      return InetAddress.getAllByName(bind)[0];
    } catch (UnknownHostException e) {
      throw new InputException("--bind: \"" + bind + "\" is not an address or a known name.");
    }
  }
}
