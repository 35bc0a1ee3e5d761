# Find the bad cable. One uplink starts to spoil bits after 1 ms, and another has a dead lane.
# PortRcvErrors points at the first, and the summary names the second, which counts no errors.
topology: leaf-spine:leaves=2,spines=2,hosts=2
overrides:
  - {ports: "leaf0:4", dead_lane: 3}
traffic:
  - {name: shift, pattern: shift, by: 2, size: 1MiB, count: 30, timeout: 8}
events:
  - {at: 1ms, change: "leaf0:3", ber: 1e-7}
expect:
  - flows.shift.bytes == 120MiB
  - ports["leaf0:3"].counters.PortRcvErrors > 0
  - ports["leaf0:4"].width == "1x"
  - degraded[0].cause == "dead-lane"
