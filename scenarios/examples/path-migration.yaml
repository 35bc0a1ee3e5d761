# Queue pairs move to a second port when the first path is cut.
# Two hosts with two ports each. The first path is cut; after the retries (4 x 1.05 ms) both queue
# pairs move to their second ports, and the flow finishes with every byte delivered once.
topology: |
  graph {
    node [type=switch]; left; right; left -- right
    node [type=hca]
    a:1 -- left; b:1 -- left
    a:2 -- right; b:2 -- right
  }
traffic:
  - {name: moved, from: a, to: b, size: 1MiB, count: 8, timeout: 8, retries: 3, migrate: true,
     verify: true}
events:
  - {at: 200us, unplug: "a:1"}
expect:
  - flows.moved.status == "done"
  - flows.moved.migrations == 1
  - flows.moved.bytes == 8MiB
  - flows.moved.corrupt == 0
  - flows.moved.finish_ns ~= 4 * 1.049ms + 8 * 84.6us within 1%
  - ports["b:2"].counters.PortRcvPkts > 1000
