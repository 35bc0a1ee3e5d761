# dfsssp keeps the shortest paths that deadlock a ring under minhop, and spreads them over two VLs.
topology: ring:switches=5
sm: {routing: dfsssp}
traffic:
  - {name: streams, pattern: shift, by: 2, size: 1MiB, count: 10}
expect:
  - deadlock == null
  - flows.streams.bytes == 50MiB
  - totals.dropped == 0
