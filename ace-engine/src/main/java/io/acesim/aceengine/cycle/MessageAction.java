package io.acesim.aceengine.cycle;

import io.acesim.core.plugin.EndpointDesign.Step;
import java.util.List;

/** What an endpoint does with a message. */
enum MessageAction {
  /** Fetches it before the first phase. */
  LOAD,
  SEND,
  /** Sends a sum straight from its addition. */
  SEND_SUM,
  /** Nothing: it is a copy that the switch makes. */
  REPLICATE,
  /** Nothing: the switch has added it into another. */
  MERGE,
  RECEIVE,
  /** Receives and adds; the sum is only sent on. */
  ADD,
  ADD_AND_KEEP,
  /** Stores it after the last phase. */
  STORE;

  /** The steps of a design that it is made of. */
  List<Step> steps() {
    return switch (this) {
      case LOAD -> List.of(Step.LOAD);
      case SEND -> List.of(Step.FETCH, Step.SEND);
      case SEND_SUM -> List.of(Step.SEND);
      case REPLICATE, MERGE -> List.of();
      case RECEIVE -> List.of(Step.RECEIVE);
      case ADD -> List.of(Step.RECEIVE, Step.ADD);
      case ADD_AND_KEEP -> List.of(Step.RECEIVE, Step.ADD, Step.KEEP);
      case STORE -> List.of(Step.STORE);
    };
  }

  boolean sends() {
    return this == SEND || this == SEND_SUM || this == REPLICATE;
  }
}
