# A run small enough to read packet by packet. docs/wireshark.md filters its capture.
# It records the cables of h0 and h2, in both directions, with their flow-control packets.
topology: star:hosts=3
traffic:
  - {name: write, from: h0, to: h2, size: 64KiB, count: 2}
  - {name: datagrams, from: h1, to: h2, transport: ud, size: 256, count: 5, sl: 1, start: 20us}
capture: {ports: ["h0:1", "h2:1"], link_packets: true}
expect:
  - ports["h0:1"].lid == 1
  - ports["h0:1"].link == 1
  - ports["h0:1"].direction == 0
  - ports["h2:1"].link == 3
  - ports["sw0:3"].direction == 1
