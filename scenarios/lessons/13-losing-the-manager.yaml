# The master manager dies, and then a cable fails. See docs/lessons/13-losing-the-manager.md.
topology: leaf-spine:leaves=2,spines=2,hosts=2
sm: {routing: ftree, poll_interval: 10s, poll_retries: 4}
managers:
  - {node: h1, priority: 2}
  - {node: h2, priority: 1}
events:
  - {at: 1s, stop_sm: h1}
  - {at: 5s, unplug: "leaf0:4"}   # the way from h0 to h3
traffic:
  - {name: before, from: h0, to: h3, start: 2s}
  - {name: during, from: h0, to: h3, start: 20s}
  - {name: after, from: h0, to: h3, start: 60s}
expect:
  - flows.during.status == "failed"
  - sm.timeline[1].outage_ns ~= 45s within 10ms
  - sm.timeline[0].routed_ns ~= 50s within 10ms   # five polls, 10 s apart
  - sm.node == "h2"
  - flows.before.status == "done"
  - flows.after.status == "done"
