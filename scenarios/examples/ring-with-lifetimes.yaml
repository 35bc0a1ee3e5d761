# The ring of ring-deadlock.yaml, with head-of-queue lifetimes. Each time the loop closes, the
# switches drop packets and RC sends them again. Everything arrives, at a sliver of the link's rate.
topology: ring:switches=5
sm: {routing: minhop, hoq_lifetime: 100us}
traffic:
  - {name: round, pattern: shift, by: 2, size: 1MiB}
expect:
  - deadlock == null
  - flows.round.bytes == 5MiB
  - ports["sw0:2"].counters.PortXmitDiscards > 0
  - flows.round.gbps < 1
