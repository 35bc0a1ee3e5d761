# The hosts see retransmissions, but the fault is not theirs. PortRcvErrors rises only at the bad
# cable. The switch is already cutting through, so ports further on see packets marked bad.
topology: |
  graph {
    node [type=switch]; left; middle; right
    node [type=hca]; a; b
    a -- left:1; left:2 -- middle:1; middle:2 -- right:1; right:2 -- b
  }
overrides:
  - {ports: "left:2", ber: 1e-7}
traffic:
  - {name: across, from: a, to: b, size: 1MiB, count: 16}
expect:
  - flows.across.bytes == 16MiB
  - flows.across.retransmits > 0
  - ports["middle:1"].counters.PortRcvErrors > 0
  - ports["right:1"].counters.PortRcvErrors == 0
  - ports["b:1"].counters.PortRcvErrors == 0
  - ports["a:1"].counters.PortRcvErrors == 0
  - ports["middle:1"].counters.PortRcvRemotePhysicalErrors == 0
  - ports["right:1"].counters.PortRcvRemotePhysicalErrors > 0
  - ports["b:1"].counters.PortRcvRemotePhysicalErrors > 0
