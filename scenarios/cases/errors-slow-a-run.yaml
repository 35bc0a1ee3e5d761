# A packet has 32,976 bits, so this error rate spoils one in 1,000. RC delivers everything, later
# than on the clean cables beside it. UD loses just what the receiver counts.
topology: star:hosts=6
overrides:
  - {ports: ["h1:1", "h5:1"], ber: 3.034e-8}
traffic:
  - {name: noisy, from: h0, to: h1, size: 1MiB, count: 100}
  - {name: clean, from: h2, to: h3, size: 1MiB, count: 100}
  - {name: datagrams, from: h4, to: h5, transport: ud, count: 25600}
expect:
  - flows.noisy.messages == 100
  - flows.noisy.bytes == 100MiB
  - flows.noisy.retransmits > 0
  - flows.noisy.finish_ns > flows.clean.finish_ns
  - flows.datagrams.messages == 25600 - ports["h5:1"].counters.PortRcvErrors
  - ports["h5:1"].counters.PortRcvErrors ~= 25.6 within 15   # three standard deviations
