# PortXmitData counts four-byte words from the LRH to the ICRC, at any width. For a 64 KiB write:
# (16 x (8 LRH + 12 BTH + 4096 + 4 ICRC) + 16 RETH) / 4 = 16,484. Its ACK is 28 / 4 = 7.
topology: star:hosts=4
overrides:
  - {ports: "h0:1", width: 1x}
  - {ports: "h2:1", width: 12x, speed: QDR}
traffic:
  - {from: h0, to: h1, size: 64KiB}
  - {from: h2, to: h3, size: 64KiB}
expect:
  - ports["h0:1"].counters.PortXmitData == 16484
  - ports["h2:1"].counters.PortXmitData == 16484
  - ports["h1:1"].counters.PortRcvData == 16484
  - ports["h0:1"].counters.PortXmitPkts == 16
  - ports["h1:1"].counters.PortXmitData == 7
