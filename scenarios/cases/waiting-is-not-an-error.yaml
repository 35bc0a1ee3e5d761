# Two hosts send at full rate to a third, and each gets half of 99.22 Gb/s. The senders wait for
# credits half of the time: 1 ms in ticks of 4 ns. The port that faces the receiver never waits.
topology: star:hosts=3
traffic:
  - {name: both, pattern: incast, to: h2, duration: 2ms}
expect:
  - flows.both.flow_gbps.min ~= 49.61 within 0.5%
  - flows.both.flow_gbps.max ~= 49.61 within 0.5%
  - ports["h0:1"].counters.PortXmitWait ~= 250000 within 1%
  - ports["h1:1"].counters.PortXmitWait ~= 250000 within 1%
  - ports["sw0:3"].counters.PortXmitWait == 0
  - errors.length == 0
  - totals.dropped == 0
