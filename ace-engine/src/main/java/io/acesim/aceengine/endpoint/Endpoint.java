package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.library.Library;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.Stage;
import java.util.Optional;

/**
 * What executes collectives on a chip. {@link Endpoints} lists the kinds by name.
 *
 * @param design how it runs a collective, unless its {@code library} gives it another for that one
 * @param usesMemory whether it touches HBM at all, and so has use for a partition of it
 */
public record Endpoint(
    String kind,
    EndpointDesign design,
    Optional<Library> library,
    boolean fromPlugin,
    boolean usesMemory) {
  /** Costs nothing, so that only the fabric limits a collective. */
  public static final Endpoint IDEAL =
      new Endpoint("ideal", EndpointDesign.withBuffer(Long.MAX_VALUE), Optional.empty(), false);

  public Endpoint(
      String kind, EndpointDesign design, Optional<Library> library, boolean fromPlugin) {
    this(kind, design, library, fromPlugin, touchesMemory(design));
  }

  /** Compute units that computation never gets. */
  public int reservedUnits() {
    return design.heldUnits().hold() == EndpointDesign.Hold.ALWAYS ? maxUnits() : 0;
  }

  /** The most compute units that one collective holds. */
  public int maxUnits() {
    return design.heldUnits().count();
  }

  private static boolean touchesMemory(EndpointDesign design) {
    return design.stages().stream()
        .anyMatch(
            stage ->
                stage instanceof Stage.Chip
                    && stage != Stage.Chip.BUS_IN
                    && stage != Stage.Chip.BUS_OUT);
  }
}
