package io.acesim.aceengine.library;

import java.util.Optional;

/** What the user has forced on a library; it chooses whatever is left empty. */
public record TuningOverrides(Optional<ChannelLayout> layout, Optional<Protocol> protocol) {}
