# The tree has full bisection, but a switch picks its uplink by destination alone. h2 and h4 are both
# reached through leaf0:3, so two flows to them get half of it each, while leaf0:4 idles. Each alone
# gets all of it.
topology: leaf-spine:leaves=3,spines=2,hosts=2
sm: {routing: ftree}
traffic:
  - {name: a, from: h0, to: h2, size: 4MiB}
  - {name: b, from: h1, to: h4, size: 4MiB}
  - {name: a_alone, from: h0, to: h2, size: 4MiB, start: 1ms}
  - {name: b_alone, from: h1, to: h4, size: 4MiB, start: 2ms}
expect:
  - flows.a.gbps ~= 49.6 within 1
  - flows.b.gbps ~= 49.6 within 1
  - flows.a_alone.gbps > 98
  - flows.b_alone.gbps > 98
  - ports["leaf0:3"].counters.PortXmitData > 4194304   # 16 MiB, in words
  - ports["leaf0:4"].counters.PortXmitData == 0
