# Two sites, 50 km apart: a round trip of 500 us, in which EDR sends 6.25 MB. A standard port offers
# 128 KiB at most and would carry 2 Gb/s. A range extender's deep buffer keeps the link full.
# Try --set overrides.0.buffer=128KiB
topology: |
  graph {
    node [type=switch]; east; west
    node [type=hca]; a -- east:1; b -- west:1
    east:2 -- west:2 [length="50km", cable=extender]
  }
overrides:
  - {ports: "east:2", buffer: 8MiB, extended_credits: true}
traffic:
  - {name: copy, from: a, to: b, size: 1MiB, count: 256}
expect:
  # 256 MiB take 21.64 ms at 99.22 Gb/s, and the last byte flies for 0.25 ms more.
  - flows.copy.gbps ~= 98.09 within 0.2%
