# Only the speed is changed, and the defaults for cables, buffers and the rest still fill the link:
# 400 Gb/s x 4096 / 4128.
topology: fat-tree:k=4
links: {speed: NDR}
traffic:
  - {name: across, from: h0, to: h15, size: 1MiB, count: 64}
expect:
  - flows.across.gbps ~= 396.9 within 0.5%
  - ports["core0:1"].speed == "NDR"
