# Two EDR hosts talk across a QDR cable. Credits slow the sender, and nothing is dropped.
# A packet takes 1031 ns at QDR, and skips 4 symbols in 4352: 32,768 bits / 1031.95 ns = 31.75 Gb/s.
topology: |
  graph {
    node [type=switch]; left; right
    node [type=hca]; a -- left; b -- right
    left -- right [speed=QDR]
  }
traffic:
  - {name: across, from: a, to: b, size: 1MiB, count: 16}
expect:
  - flows.across.gbps ~= 31.75 within 0.1%
  - ports["a:1"].speed == "EDR"
  - ports["b:1"].speed == "EDR"
  - totals.dropped == 0
