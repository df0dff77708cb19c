package io.acesim.validation;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The variables that steered NCCL in one run. */
final class NcclEnvironment {
  /** As NCCL reports one, or as a script sets or labels it. */
  private static final Pattern SETTING =
      Pattern.compile(
          "\\b(?:NCCL_)?(ALGO|PROTO|(?:MIN|MAX)_(?:NCHANNELS|CTAS)|NVLS_ENABLE|(?:P2P|IB)_DISABLE)(?: set by environment to |=)[\"']?([\\w^,;:]+)");

  private static final List<String> HARMLESS =
      List.of(
          "NCCL_NVLS_ENABLE=1", "NCCL_NVLS_ENABLE=2", "NCCL_P2P_DISABLE=0", "NCCL_IB_DISABLE=0");

  private final Map<String, String> values = new TreeMap<>();

  /** Takes whatever settings this text holds. */
  void read(String text) {
    for (Matcher setting = SETTING.matcher(text); setting.find(); ) {
      values.put("NCCL_" + setting.group(1), setting.group(2));
    }
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  void moveTo(NcclEnvironment other) {
    other.values.putAll(values);
    values.clear();
  }

  /** A collective table's {@code algorithm} cell. What that cannot express is noted. */
  String algorithm(String collective, Consumer<String> note) {
    String function = collective.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    // Sends and receives have no algorithm to choose.
    boolean tuned = !List.of("alltoall", "sendrecv").contains(function);
    var forced = new TreeMap<String, String>();
    values.forEach(
        (name, value) -> {
          String setting = name + "=" + value;
          boolean chooses = name.equals("NCCL_ALGO") || name.equals("NCCL_PROTO");
          String own = chooses && tuned ? choiceFor(function, value) : "";
          if (own.matches("\\w+")) {
            forced.put(name, own);
            note.accept("The run had " + setting + ", and so has the prediction.");
          } else if (chooses ? !own.isEmpty() : !HARMLESS.contains(setting)) {
            note.accept(
                "The run had " + setting + ", which the prediction lacks. --set can match it.");
          }
        });
    return forced.getOrDefault("NCCL_ALGO", "auto")
        + (forced.containsKey("NCCL_PROTO") ? "/" + forced.get("NCCL_PROTO") : "");
  }

  /** In {@code ring;allreduce:tree}, the last part that is for all functions or for this one. */
  private static String choiceFor(String function, String value) {
    return Stream.of(value.toLowerCase(Locale.ROOT).split(";", -1))
        .filter(part -> !part.isEmpty() && (!part.contains(":") || part.startsWith(function + ":")))
        .map(part -> part.substring(part.indexOf(':') + 1))
        .reduce("", (earlier, later) -> later);
  }
}
