# Each of 1,024 hosts writes to another for half a millisecond. Try other seeds, and
# --set adaptive_routing.mode=static, which fails the first check. See docs/routing.md.
topology: fat-tree:k=16
sm: {routing: ftree}
adaptive_routing: {mode: packet}
until: 500us
traffic: {name: perm, pattern: permutation, size: 1GiB}
expect:
  - flows.perm.bytes * 8 / 1024 / 500000 >= 90   # Gb/s a flow, on links of 100
  - totals.retransmits == 0
