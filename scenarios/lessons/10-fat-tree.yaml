# Two flows leave one leaf of a tree that has room for both. See docs/lessons/10-fat-tree.md.
topology: leaf-spine:leaves=3,spines=2,hosts=2
sm: {routing: ftree}
traffic:
  - {name: a, from: h0, to: h2, size: 16MiB}
  - {name: b, from: h1, to: h4, size: 16MiB}
expect:
  - flows.a.gbps ~= 49.6 within 0.1
  - flows.b.gbps ~= flows.a.gbps within 0.1
  - ports["leaf0:4"].counters.PortXmitPkts == 0
