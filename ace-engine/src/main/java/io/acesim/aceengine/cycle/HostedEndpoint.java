package io.acesim.aceengine.cycle;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.aceengine.endpoint.Host;
import io.acesim.core.port.EndpointPorts;
import java.util.function.DoubleSupplier;

/**
 * A simulated rank's own endpoint, and the chip it is on.
 *
 * @param clockShare the share of its clock that the chip holds at the moment
 */
public record HostedEndpoint(
    Endpoint endpoint, Host host, EndpointPorts ports, DoubleSupplier clockShare) {}
