# With no manager the links train, and that is all. Without the line on end.reason, this exits 1.
topology: star:hosts=2
sm: {node: none}
traffic:
  - {name: a, from: h0, to: h1}
expect:
  - end.reason == "no-subnet"
  - end.at_ns == 0
  - ports["h0:1"].phys_state == "LinkUp"
  - ports["h0:1"].state == "Init"
  - ports["h0:1"].lid == 0
  - totals.packets == 0
