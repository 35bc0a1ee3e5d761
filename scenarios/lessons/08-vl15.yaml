# The manager's own host floods a slow one, and then a cable fails. See docs/lessons/08-vl15.md.
topology: star:hosts=3
sm: {node: h0}
overrides:
  - {ports: "h1:1", speed: SDR, width: 1x}
traffic:
  - {name: flood, from: h0, to: h1, duration: 2ms}
  - {name: probe, from: h0, to: h1, op: send, size: 256, start: 1ms}
events:
  - {at: 1ms, unplug: "h2:1"}
expect:
  - flows.probe.latency_ns.max ~= 256us within 10us   # 15 or 16 packets of 16.5 us
  - sm.timeline[0].outage_ns < 50us
  - sm.timeline[0].mads >= 10
