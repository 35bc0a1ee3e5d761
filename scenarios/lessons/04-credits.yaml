# A fast host writes to a slow one, and credits hold it back. See docs/lessons/04-credits.md.
topology: star:hosts=2
links: {speed: EDR, width: 4x, buffer: 64KiB}
overrides:
  - {ports: "h1:1", width: 1x}
traffic:
  - {name: bulk, from: h0, to: h1, size: 16MiB}
expect:
  - flows.bulk.gbps ~= 24.8 within 0.1
  - totals.dropped == 0
  - ports["h0:1"].counters.PortXmitWait * 4 / flows.bulk.finish_ns ~= 0.75 within 0.01   # 4 ns ticks
  - ports["sw0:2"].counters.PortXmitWait == 0
