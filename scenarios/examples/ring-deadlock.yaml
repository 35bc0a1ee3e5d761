# Shortest paths round a ring of five form a credit loop. When each host streams to the host two
# switches on, every buffer on the ring fills with packets that wait for the next one.
topology: ring:switches=5
sm: {routing: minhop}
traffic:
  - {name: streams, pattern: shift, by: 2, size: 1MiB, count: 10}
expect:
  - deadlock.cycle.length == 5
  - flows.streams.status == "unfinished"
  - totals.dropped == 0
