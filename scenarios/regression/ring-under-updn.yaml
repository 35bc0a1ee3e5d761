# The traffic that deadlocks a ring under minhop all arrives, as updn never routes down and then up.
topology: ring:switches=5
sm: {routing: updn}
traffic:
  - {name: streams, pattern: shift, by: 2, size: 1MiB, count: 10}
expect:
  - deadlock == null
  - flows.streams.bytes == 50MiB
  - totals.dropped == 0
