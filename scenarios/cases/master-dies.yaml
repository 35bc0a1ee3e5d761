# The standby polls every 10 s. After a failed poll and 4 retries, at 50 s, it takes over, and only
# then routes round the cables that failed at 5 s. The flow `across` starts in between, on the old
# tables, and so cannot get through; `patient` retries for long enough, on the LIDs that it had.
topology: leaf-spine:leaves=2,spines=2,hosts=2
managers:
  - {node: h0, priority: 9}
  - {node: h1, priority: 3}
events:
  - {at: 1s, stop_sm: h0}
  - {at: 5s, unplug: ["leaf0:3", "leaf1:3"]}
traffic:
  - {name: before, pattern: all-to-all, start: 2s}
  - {name: across, pattern: all-to-all, start: 10s}
  - {name: patient, pattern: all-to-all, start: 10s, timeout: 21}
expect:
  - flows.before.status == "done"
  - flows.across.status == "failed"
  - flows.patient.status == "done"
  - flows.patient.finish_ns > sm.timeline[1].routed_ns
  - sm.node == "h1"
  - sm.timeline[0].noticed_by == "failover"
  - sm.timeline[0].outage_ns > 40s
  - sm.timeline[0].outage_ns < 60s
  - sm.timeline[1].cause == "link down"
  - sm.timeline[1].routed_ns == sm.timeline[0].routed_ns
