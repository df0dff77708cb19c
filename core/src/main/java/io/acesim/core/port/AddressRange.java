package io.acesim.core.port;

/** A run of addresses to read or write. Mutable, so that one can be filled in again and again. */
public final class AddressRange {
  private long address;
  private long bytes;
  private long windowBytes;
  private boolean scattered;

  /** Consecutive bytes. */
  public AddressRange set(long start, long length) {
    return setRepeating(start, length, length);
  }

  /** {@code length} bytes that go round and round the first {@code window} of them. */
  public AddressRange setRepeating(long start, long length, long window) {
    address = start;
    bytes = length;
    windowBytes = window;
    scattered = false;
    return this;
  }

  /** Single bursts at unrelated addresses, which {@code seed} decides. */
  public AddressRange setScattered(long seed, long length) {
    set(seed, length);
    scattered = true;
    return this;
  }

  public boolean isSame(AddressRange other) {
    return address == other.address && bytes == other.bytes && scattered == other.scattered;
  }

  public long address() {
    return address;
  }

  public long bytes() {
    return bytes;
  }

  public long windowBytes() {
    return windowBytes;
  }

  public boolean scattered() {
    return scattered;
  }
}
