# Congestion spreads from one port to a flow that only passes by.
# Three hosts write to h4, whose port on leaf1 is the root of the congestion. Its backlog fills the
# buffers on the way, and so slows `victim`, which goes to an idle host. `sheltered` takes the same
# cables on a VL of its own. Try --set traffic.victim.sl=2.
topology: leaf-spine:leaves=2,spines=1,hosts=4
explain: true
traffic:
  - {name: incast, pattern: incast, hosts: [h0, h6, h7], to: h4, duration: 1ms}
  - {name: victim, from: h1, to: h5, size: 64KiB, depth: 2, duration: 1ms}
  - {name: sheltered, from: h2, to: h5, size: 64KiB, rate: 10Gb/s, sl: 1, duration: 1ms}
expect:
  - congestion[0].port == "leaf1:1"
  - congestion[0].cause_count == 3
  - congestion[0].victim_count == 1
  - congestion[0].victims[0].flow == "victim"
  - flows.victim.gbps < 40
  - flows.victim.latency_split.mean.credits_ps > flows.victim.latency_split.mean.total_ps / 3
  - flows.sheltered.latency_split.mean.credits_ps == 0
