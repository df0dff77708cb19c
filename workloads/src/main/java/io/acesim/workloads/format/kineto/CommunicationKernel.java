package io.acesim.workloads.format.kineto;

import io.acesim.workloads.format.trace.KernelNames;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.TracedAlgorithm;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the name of a kernel that communicates shows.
 *
 * @param members the size of its group, where a template argument gives it; otherwise 0
 */
record CommunicationKernel(
    Family family,
    Optional<TracedCollective> kind,
    int members,
    Optional<TracedAlgorithm> algorithm) {
  enum Family {
    /** Also RCCL and MSCCL. */
    NCCL,
    /** Loads and stores in peers' memory, as in vLLM's and PyTorch's own all-reduces. */
    PEER_MEMORY,
    /** A dispatch or a combine. */
    DEEP_EP,
    /** Signals, barriers and transfers that are no one collective. */
    OTHER
  }

  /** DeepEP counts nodes, and is built for this many GPUs in each. */
  private static final int DEEP_EP_NODE = 8;

  private static final Pattern NCCL = Pattern.compile("(?i)^(nccl|rccl|msccl)");
  private static final Pattern COLLECTIVE =
      Pattern.compile(
          "(?i)all_?reduce|all_?gather|reduce_?scatter|all_?to_?all|cross_device_reduce");

  /** Inductor names a kernel after the operators fused around it, collectives among them. */
  private static final Pattern COMPUTES = Pattern.compile("(?i)^triton_|gemm|deep_ep::.*layout");

  private static final Pattern OTHER =
      Pattern.compile("(?i)nvshmem|deep_ep|multimem|symm_mem|userbuffers|mscclpp|Memcpy PtoP");
  private static final Pattern DEEP_EP = Pattern.compile("deep_ep::\\w+::(dispatch|combine)$");
  private static final Pattern ONE_SHOT = Pattern.compile("(?i)one_?shot|1stage|AGxLL");
  private static final Pattern TWO_SHOT = Pattern.compile("(?i)two_?shot|2stage|RSxLD");
  private static final Pattern MULTIMEM = Pattern.compile("multimem|LDMC");
  private static final Pattern PEERS =
      Pattern.compile(
          "(?:cross_device_reduce_\\w+<[^,]+|shot_all_reduce_kernel<[^,]+,[^,]+), ?(?:\\(int\\))?(\\d{1,2})[,>]");
  private static final Pattern NODES =
      Pattern.compile("deep_ep::internode::\\w+<[^,]+, ?(?:\\(int\\))?(\\d{1,2})[,>]");

  /** Empty for a kernel that computes. */
  static Optional<CommunicationKernel> named(String name) {
    String function = KernelNames.function(name);
    if (isNccl(name)) {
      return Optional.of(
          new CommunicationKernel(
              Family.NCCL,
              function.contains("SendRecv")
                  ? Optional.of(TracedCollective.ALL_TO_ALL)
                  : TracedCollective.within(function),
              0,
              ncclAlgorithm(function)));
    } else if (COMPUTES.matcher(function).find()) {
      return Optional.empty();
    } else if (DEEP_EP.matcher(function).find()) {
      return Optional.of(
          new CommunicationKernel(
              Family.DEEP_EP,
              Optional.of(TracedCollective.ALL_TO_ALL),
              function.contains("intranode") ? DEEP_EP_NODE : DEEP_EP_NODE * number(NODES, name),
              Optional.of(TracedAlgorithm.DEEP_EP)));
    } else if (namesCollective(function)) {
      return Optional.of(
          new CommunicationKernel(
              Family.PEER_MEMORY,
              TracedCollective.within(function.replace("cross_device_", "all")),
              number(PEERS, name),
              Optional.of(peerAlgorithm(function))));
    }
    return OTHER.matcher(function).find()
        ? Optional.of(new CommunicationKernel(Family.OTHER, Optional.empty(), 0, Optional.empty()))
        : Optional.empty();
  }

  static boolean isNccl(String name) {
    return NCCL.matcher(name).region(name.startsWith("void ") ? 5 : 0, name.length()).lookingAt();
  }

  static boolean namesCollective(String name) {
    return COLLECTIVE.matcher(name).find();
  }

  /** The protocol in a name is always LL, whichever ran. */
  private static Optional<TracedAlgorithm> ncclAlgorithm(String function) {
    if (function.startsWith("ncclSym")) {
      return Optional.of(peerAlgorithm(function));
    } else if (function.contains("SendRecv")) {
      return Optional.empty();
    } else if (function.contains("_NVLS")) {
      return Optional.of(TracedAlgorithm.NVLS);
    } else if (function.contains("_TREE")) {
      return Optional.of(TracedAlgorithm.TREE);
    }
    return Optional.of(
            function.startsWith("ncclDevKernel") ? TracedAlgorithm.NOT_TREE : TracedAlgorithm.RING)
        .filter(unused -> function.contains("_RING"));
  }

  private static TracedAlgorithm peerAlgorithm(String function) {
    if (ONE_SHOT.matcher(function).find()) {
      return TracedAlgorithm.ONE_SHOT;
    } else if (MULTIMEM.matcher(function).find()) {
      return TracedAlgorithm.MULTIMEM;
    }
    return TWO_SHOT.matcher(function).find()
        ? TracedAlgorithm.TWO_SHOT
        : TracedAlgorithm.PEER_MEMORY;
  }

  private static int number(Pattern pattern, String name) {
    Matcher found = pattern.matcher(name);
    return found.find() ? Integer.parseInt(found.group(1)) : 0;
  }
}
