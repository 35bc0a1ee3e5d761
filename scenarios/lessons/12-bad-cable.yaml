# One cable between switches spoils a bit in ten million. See docs/lessons/12-bad-cable.md.
topology: leaf-spine:leaves=2,spines=1,hosts=1
overrides:
  - {ports: "leaf0:2", raw_ber: 1e-7}
traffic:
  - {name: bulk, from: h0, to: h1, size: 1MiB, count: 32}
expect:
  - ports["spine0:1"].counters.PortRcvErrors ~= 27 within 10   # two standard deviations
  - ports["h1:1"].counters.PortRcvRemotePhysicalErrors ~= 27 within 10
  - ports["h1:1"].counters.PortRcvErrors == 0
  - flows.bulk.retransmits / totals.dropped ~= 5 within 1
  - flows.bulk.gbps ~= 97.6 within 1
  - flows.bulk.bytes == 32MiB
