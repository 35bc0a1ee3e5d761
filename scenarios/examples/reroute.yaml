# A cable fails under load and comes back. A trap tells the manager, which reroutes in band within
# a millisecond each time, and RC sends again what was lost meanwhile.
topology: fat-tree:k=4
sm: {routing: "ftree,updn"}
traffic:
  - {name: shift, pattern: shift, by: 4, size: 1MiB, count: 20}
events:
  - {at: 200us, unplug: "leaf0:3"}
  - {at: 100ms, plug: "leaf0:3"}
expect:
  - flows.shift.status == "done"
  - sm.timeline[0].noticed_by == "trap"
  - sm.timeline[0].outage_ns < 1ms
  - sm.timeline[0].dropped > 0
  - ports["leaf0:3"].state == "Active"
