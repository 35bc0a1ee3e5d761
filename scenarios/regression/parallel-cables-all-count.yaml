# Two switches, joined by four cables. Each cable carries the routes of one destination each way, so
# four flows with no host in common all cross at line rate.
topology: |
  graph {
    node [type=switch]; left; right
    node [type=hca]
    {a0 a1 a2 a3} -- left
    {b0 b1 b2 b3} -- right
    left -- right; left -- right; left -- right; left -- right
  }
traffic:
  - {name: w, from: a0, to: b2, size: 4MiB}
  - {name: x, from: a1, to: b0, size: 4MiB}
  - {name: y, from: a2, to: b3, size: 4MiB}
  - {name: z, from: a3, to: b1, size: 4MiB}
expect:
  - flows.w.gbps > 98
  - flows.x.gbps > 98
  - flows.y.gbps > 98
  - flows.z.gbps > 98
