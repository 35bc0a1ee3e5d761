# Ten kilometres of fibre, with a buffer meant for a machine room. See docs/lessons/05-distance.md.
topology: pair
links: {speed: EDR, length: 10km, buffer: 64KiB}
traffic:
  - {name: bulk, from: h0, to: h1, size: 64MiB}
expect:
  - flows.bulk.gbps ~= 4.9 within 0.01   # 15 packets x 32,768 bits / 100.35 us
  - totals.dropped == 0
