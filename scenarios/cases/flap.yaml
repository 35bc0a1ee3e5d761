# The only path is away for 50 ms and trains for 100 more, well within RC's 8 tries of 67 ms.
topology: |
  graph {
    node [type=switch]; left; right
    node [type=hca]; a -- left; b -- right
    left:8 -- right:8
  }
traffic:
  - {name: across, from: a, to: b, size: 1MiB, count: 16}
events:
  - {at: 500us, unplug: "left:8"}
  - {at: 50ms, plug: "left:8"}
expect:
  - flows.across.status == "done"
  - flows.across.bytes == 16MiB
  - flows.across.messages == 16
  - flows.across.retransmits > 0
  - flows.across.finish_ns > 150ms
  - sm.timeline.length == 2
