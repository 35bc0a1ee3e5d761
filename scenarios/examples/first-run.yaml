# Two jobs on a small fat tree.
# A fat tree of 16 hosts. The subnet manager brings it up, and then two jobs share it.
# Try:  ibfab run first-run.yaml --set links.speed=NDR --html first-run.html
topology: fat-tree:k=4
links: {speed: EDR, width: 4x}
sm: {routing: ftree}
traffic:
  # ftree gives a shift no two flows on one link, so each gets the full 99.2 Gb/s of payload.
  - {name: bulk, pattern: shift, by: 4, size: 1MiB, count: 8}
  # On a VL of its own, a small message waits for one bulk packet at most on each of six links.
  - {name: ping, pattern: ping-pong, from: h0, to: h15, op: send, size: 64, count: 100, sl: 1}
expect:
  - flows.bulk.bytes == 128MiB
  - flows.bulk.flow_gbps.min > 98
  - flows.ping.latency_ns.max < 3us
  - totals.dropped == 0
