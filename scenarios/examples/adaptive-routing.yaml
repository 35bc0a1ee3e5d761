# Switches spread a permutation over all of its paths.
# Each of 54 hosts writes to another, drawn at random. Switches spread the packets over all the ways
# up, and the receivers put them in order. cases/static-routes-and-bisection.yaml has fixed routes.
topology: fat-tree:k=6
sm: {routing: ftree}
adaptive_routing: {mode: packet}
until: 200us
traffic: {name: perm, pattern: permutation, size: 1GiB}
expect:
  - flows.perm.bytes * 8 / 54 / 200000 >= 90   # Gb/s a flow, on links of 100
  - adaptive_routing.widest_group == 3
  - totals.retransmits == 0
