# 10 km of fibre make a round trip of 100 us. 64 KiB hold 15 packets of 4096 bytes and 128 KiB hold
# 31, so a VL carries 15 or 31 x 32,768 bits in each round trip and packet time: 100.35 us.
topology: |
  graph {
    node [type=switch]; sw
    node [type=hca]; a -- sw; b -- sw
    small -- sw [length="10km"]
    large -- sw [length="10km"]
  }
overrides:
  - {ports: "large:1", buffer: 128KiB}
traffic:
  - {name: small, from: a, to: small, size: 1MiB, count: 32}
  - {name: large, from: b, to: large, size: 1MiB, count: 64}
expect:
  - flows.small.gbps ~= 4.9 within 0.5%
  - flows.large.gbps ~= 10.12 within 0.5%
  - ports["small:1"].cable == "lr"
  - totals.dropped == 0
