# 64 KiB are 16 packets. One byte more makes a 17th, with three bytes of padding: 7 words, which
# cost 32 bytes on the wire beside the 66,064 of the rest.
topology: star:hosts=4
traffic:
  - {name: even, from: h0, to: h1, size: 65536, count: 100}
  - {name: odd, from: h2, to: h3, size: 65537, count: 100}
expect:
  - flows.even.packets == 1600
  - flows.odd.packets == 1700
  - ports["h2:1"].counters.PortXmitData - ports["h0:1"].counters.PortXmitData == 700
  - flows.odd.gbps < flows.even.gbps
  - flows.odd.gbps ~= flows.even.gbps within 0.1%
