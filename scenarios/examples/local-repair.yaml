# Switches steer round a dead cable without the manager.
# A cable fails under load. It is the only way down from spine0 to leaf0, so spine0 tells the
# switches that feed it, and within a microsecond all traffic goes round. The manager's sweep takes
# a hundred times as long: with --set adaptive_routing.repair=false, some 170 datagrams are lost.
topology: fat-tree:k=4
sm: {routing: ftree}
adaptive_routing: {mode: static, repair: true}
traffic:
  - {name: shift, pattern: shift, by: 4, transport: ud, size: 4KiB, rate: 30Gb/s, duration: 500us}
events:
  - {at: 200us, unplug: "leaf0:3"}
expect:
  - totals.dropped <= 3
  - adaptive_routing.repaired > 150
  - sm.timeline[0].outage_ns > 100us
