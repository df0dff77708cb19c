package io.acesim.workloads.format.kineto;

/** What newer profilers say about a collective. Numbers that are absent are -1. */
final class CollectiveArgs {
  String name = "";
  String type = "";
  long inElements = -1;
  long outElements = -1;
  long groupSize = -1;
  long rankStride = -1;

  /** A send's or a receive's other end, in the world. */
  long peer = -1;

  /** The caller's place in its group; for a send or a receive, the other end's. */
  long place = -1;

  /** These two are lists inside a string, abridged with dots if they are long. */
  String ranks = "";

  String inSplits = "";

  String groupName = "";

  boolean isTransfer() {
    return name.equals("send") || name.equals("recv");
  }

  boolean isSized() {
    return inElements >= 0 && Inputs.elementBytes(type) > 0;
  }
}
