package io.acesim.aceengine.endpoint;

import io.acesim.core.Names;
import io.acesim.core.plugin.Stage;

/** A part of an endpoint that can limit a collective's rate. */
public enum Part {
  BUS_OUT("the bus to the fabric interface"),
  BUS_IN("the bus from the fabric interface"),
  UNITS("the compute units given to communication"),
  COPY_ENGINES("the copy engines"),
  REQUESTS("the endpoint's memory requests in flight"),
  ALUS("the engine's ALUs"),
  SRAM_PORTS("the engine's SRAM bandwidth"),
  SRAM("the engine's SRAM capacity"),
  FSMS("the engine's state machines"),
  STAGING("the staging buffers"),
  OWN_UNITS("the plugin's own units");

  private final String description;

  Part(String description) {
    this.description = description;
  }

  /** The part that a unit of an endpoint's own counts as. */
  public static Part of(Stage.Unit unit) {
    return switch (unit.kind()) {
      case ADDER -> ALUS;
      case SRAM_PORT -> SRAM_PORTS;
      case COPY_ENGINE -> COPY_ENGINES;
      case CHANNELS -> UNITS;
      case OTHER -> OWN_UNITS;
    };
  }

  /** Its name among a rank's probes. */
  public String component() {
    return "endpoint." + Names.of(this);
  }

  public String description() {
    return description;
  }
}
