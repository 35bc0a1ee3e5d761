# One host's cable trains at 1x, and another host enables only SDR. Both are Active and count no
# errors. 1x EDR carries 25 Gb/s x 4096 / 4128, and 4x SDR 8 Gb/s x 4096 / 4124, less skips.
topology: star:hosts=6
overrides:
  - {ports: "h0:1", width: 1x}
  - {ports: "h2:1", speed: SDR}
  - {ports: "sw0:3", speed: EDR}
traffic:
  - {name: narrow, from: h0, to: h1, size: 1MiB, count: 4}
  - {name: slow, from: h2, to: h3, size: 1MiB, count: 4}
expect:
  - flows.narrow.gbps ~= 24.8 within 0.2%
  - flows.slow.gbps ~= 7.94 within 0.2%
  - ports["h0:1"].state == "Active"
  - ports["h0:1"].width == "1x"
  - ports["sw0:1"].width == "1x"
  - ports["h2:1"].speed == "SDR"
  - ports["sw0:3"].speed == "SDR"
  - errors.length == 0
  - degraded.length == 2
  - degraded[0].cause == "below-par"
  - degraded[1].cause == "one-end"
