# One cable of four QDR lanes. See docs/lessons/01-lanes.md.
topology: pair
links: {speed: QDR, width: 4x}
traffic:
  - {name: bulk, from: h0, to: h1, size: 16MiB}
expect:
  - flows.bulk.gbps ~= 31.75 within 0.02   # 40 Gb/s x 8/10 x 4096/4124 x 4348/4352
