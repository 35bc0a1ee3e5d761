# A fabric typed in DOT: two racks, and a storage host with a port in each.
topology: |
  graph {
    node [type=switch, ports=8]; rack1; rack2
    node [type=hca, ports=1]; a; b; storage [ports=2]
    a -- rack1
    b -- rack2
    storage:1 -- rack1 [speed=EDR]
    storage:2 -- rack2 [speed=EDR]
    rack1 -- rack2 [length="30m", cable=aoc]
  }
links: {speed: HDR}   # where the topology states none
traffic:
  - {name: from_a, from: a, to: "storage:1", size: 16MiB}
  - {name: from_b, from: b, to: "storage:2", size: 16MiB}
expect:
  # Each fills one EDR port: 100 Gb/s x 4096 / 4128.
  - flows.from_a.gbps ~= 99.22 within 0.5%
  - flows.from_b.gbps ~= 99.22 within 0.5%
  - ports["a:1"].speed == "HDR"
