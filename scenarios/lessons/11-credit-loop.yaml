# Each host on a ring of five writes to the host two switches on. See docs/lessons/11-credit-loop.md.
topology: ring:switches=5
sm: {routing: minhop}
traffic:
  - {name: streams, pattern: shift, by: 2, size: 4MiB}
expect:
  - deadlock.cycle.length == 5
  - flows.streams.status == "unfinished"
  - flows.streams.packets - flows.streams.bytes / 4096 == 150   # ten buffers of 15 packets
  - totals.dropped == 0
