# A flow to a slow host shares one cable with a flow to a fast one.
# See docs/lessons/06-virtual-lanes.md.
topology: |
  graph {
    node [type=switch]; left; right
    node [type=hca]; a; b; slow; fast
    a -- left:1
    b -- left:2
    left:3 -- right:3
    right:1 -- slow [speed=SDR]
    right:2 -- fast
  }
links: {speed: EDR, vls: 2}
traffic:
  - {name: hog, from: a, to: slow, sl: 0, duration: 10ms}
  - {name: victim, from: b, to: fast, sl: 0, duration: 10ms}
expect:
  - flows.victim.gbps ~= 7.9 within 0.2
  - flows.hog.gbps ~= 7.9 within 0.1
  - totals.dropped == 0
