package io.acesim.core.plugin;

/** Something that bytes pass through in an endpoint, queueing for it in turn. */
public sealed interface Stage {
  /** This stage, handling each byte {@code passes} times over: 2 to read both addends. */
  default Stage times(double passes) {
    return new Repeated(this, passes);
  }

  /** The parts of the chip that every endpoint can use. */
  enum Chip implements Stage {
    /** A DMA read through the on-chip network, the cache and HBM, contending with computation. */
    READ_HBM,
    /** A DMA write, likewise. */
    WRITE_HBM,
    /** The bus from the chip to its fabric interface. */
    BUS_OUT,
    /** The same bus, inwards. */
    BUS_IN,
    /** A read by one of the compute units that the endpoint holds. */
    UNIT_READ,
    /** A write by one of them. */
    UNIT_WRITE
  }

  /**
   * A unit of the endpoint's own. Units that are equal are the same hardware. A result counts the
   * bytes through a plugin's under its name.
   *
   * @param bytesPerSecond of each of its {@code lanes}, which serve one message at a time
   */
  record Unit(String name, double bytesPerSecond, int lanes, Kind kind) implements Stage {
    /** What a unit is, which decides the part that results name it as. */
    public enum Kind {
      /** Its lanes are 16 bits or wider, so a narrower type takes longer for each byte. */
      ADDER,
      SRAM_PORT,
      COPY_ENGINE,
      /** Code on the held compute units. It serves one collective, and slows with their clock. */
      CHANNELS,
      OTHER
    }

    public Unit {
      if (!(bytesPerSecond > 0) || lanes < 1) {
        throw new IllegalArgumentException("unit " + name + " needs a positive rate and a lane");
      }
    }

    /** A unit with one lane. */
    public Unit(String name, double bytesPerSecond) {
      this(name, bytesPerSecond, 1, Kind.OTHER);
    }
  }

  /** What {@link #times} makes. */
  record Repeated(Stage stage, double passes) implements Stage {
    public Repeated {
      if (!(passes > 0) || stage instanceof Repeated) {
        throw new IllegalArgumentException("a stage is repeated once, a positive number of times");
      }
    }
  }
}
