package io.acesim.memory.dram;

/**
 * A timing table as the least cycles from the start of one command to the start of another. Field
 * reads keep the map lookups off the hot path.
 */
final class CommandSpacing {
  /** The cycles an activate spends on the bus before it takes effect. */
  final int activateLead;

  final int activateToPrechargeOnBus;
  final int activateToRead;
  final int activateToWrite;
  final int activateToPrecharge;
  final int activateInBank;
  final int activateInGroup;
  final int activateElsewhere;
  final int fourActivates;
  final int prechargeToActivate;
  final int prechargeToPrecharge;
  final int columnInGroup;
  final int columnElsewhere;
  final int readAcrossStackIds;
  final int readToWrite;
  final int readToPrecharge;
  final int readToDataEnd;
  final int writeToReadInGroup;
  final int writeToReadElsewhere;
  final int writeToPrecharge;
  final int writeToDataEnd;
  final int refreshAllToActivate;
  final int refreshBankToActivate;
  final int refreshBankToActivateElsewhere;

  CommandSpacing(DramDevice device) {
    int burst = device.cycles(Timing.BURST);
    activateLead = device.cycles(Timing.ACT) - 1;
    activateToPrechargeOnBus = device.cycles(Timing.ACTPRE);
    activateToRead = activateLead + device.cycles(Timing.RCDRD);
    activateToWrite = activateLead + device.cycles(Timing.RCDWR);
    activateToPrecharge = activateLead + device.cycles(Timing.RAS);
    activateInBank = device.cycles(Timing.RC);
    activateInGroup = device.cycles(Timing.RRDL);
    activateElsewhere = device.cycles(Timing.RRDS);
    fourActivates = device.cycles(Timing.FAW);
    prechargeToActivate = device.cycles(Timing.RP) - activateLead;
    prechargeToPrecharge = device.cycles(Timing.PPD);
    columnInGroup = device.cycles(Timing.CCDL);
    columnElsewhere = Math.max(burst, device.cycles(Timing.CCDS));
    readAcrossStackIds = Math.max(columnElsewhere, device.cycles(Timing.CCDR));
    readToDataEnd = device.cycles(Timing.CL) + burst;
    writeToDataEnd = device.cycles(Timing.CWL) + burst;
    // Whatever tRTW says, write data cannot start before read data has left the bus.
    readToWrite = Math.max(device.cycles(Timing.RTW), readToDataEnd - device.cycles(Timing.CWL));
    readToPrecharge = device.cycles(Timing.RTP);
    writeToReadInGroup = writeToDataEnd + device.cycles(Timing.WTRL);
    writeToReadElsewhere = writeToDataEnd + device.cycles(Timing.WTRS);
    writeToPrecharge = writeToDataEnd + device.cycles(Timing.WR);
    refreshAllToActivate = device.cycles(Timing.RFC) - activateLead;
    refreshBankToActivate = device.cycles(Timing.RFCPB) - activateLead;
    refreshBankToActivateElsewhere = device.cycles(Timing.RREFD) - activateLead;
  }
}
