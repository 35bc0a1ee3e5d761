# The receiver's link stays full to the end: 256,000 packets of 330.24 ns take 84.54 ms. That is
# longer than RC's timeout of 67 ms, yet no flow waits so long for an ACK that it sends again.
topology: fat-tree:k=16
traffic:
  - {name: incast, pattern: incast, from: "h[1-1000]", to: h0, size: 1MiB}
expect:
  - flows.incast.bytes == 1000MiB
  - flows.incast.finish_ns ~= 84.54ms within 0.1%
  - totals.dropped == 0
  - totals.retransmits == 0
