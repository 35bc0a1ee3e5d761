# One RDMA write of 10,000 bytes through one switch. See docs/lessons/03-headers.md.
topology: star:hosts=2
traffic:
  - {name: write, from: h0, to: h1, op: write, size: 10000}
expect:
  - flows.write.packets == 3
  - ports["h0:1"].counters.PortXmitData == 2522   # (4136 + 4120 + 1832) / 4
  - flows.write.acks == 1
