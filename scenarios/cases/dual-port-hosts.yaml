# Both ports of a go to one leaf, and those of b to two. Each has its own LID and its own routes,
# so the two flows share no cable and each gets EDR's 99.2 Gb/s.
topology: |
  graph {
    node [type=switch]; left; right
    node [type=hca, ports=2]
    a:1 -- left; a:2 -- left
    b:1 -- left; b:2 -- right
    left -- right
  }
traffic:
  - {name: first, from: "a:1", to: "b:1", size: 1MiB, count: 16}
  - {name: second, from: "a:2", to: "b:2", size: 1MiB, count: 16}
expect:
  - sm.unreached.length == 0
  - ports["a:1"].lid != ports["a:2"].lid
  - ports["b:1"].lid != ports["b:2"].lid
  - flows.first.gbps ~= 99.2 within 0.5%
  - flows.second.gbps ~= 99.2 within 0.5%
