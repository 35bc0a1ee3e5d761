# Ping, then a TCP stream in each of IPoIB's two modes. See docs/workloads.md.
topology: star:hosts=6
links: {speed: EDR}
traffic:
  - {name: ping, ipoib: ping, from: h0, to: h1, count: 10}
  - {name: datagram, ipoib: stream, from: h2, to: h3, size: 8MiB}
  - {name: connected, ipoib: stream, mode: connected, from: h4, to: h5, size: 8MiB}
expect:
  - flows.ping.lost == 0
  - flows.datagram.mtu == 2044
  - flows.connected.mtu == 65520
  - flows.connected.goodput_gbps > 1.5 * flows.datagram.goodput_gbps
