# Times count from the links' coming up, as no manager runs then. The flow waits for the subnet.
topology: star:hosts=2
sm: {node: none}
traffic:
  - {name: a, from: h0, to: h1}
events:
  - {at: 2s, start_sm: sw0}
expect:
  - sm.node == "sw0"
  - sm.timeline[0].noticed_ns == 2s
  - ports["h0:1"].state == "Active"
  - flows.a.status == "done"
  - flows.a.finish_ns > sm.timeline[0].routed_ns
