# Two switches are joined only by dual-port hosts. The manager, on port 1 of a, reaches the left one.
topology: |
  graph {
    node [type=switch]; left; right
    node [type=hca, ports=2]
    a:1 -- left; a:2 -- right
    b:1 -- left; b:2 -- right
  }
traffic:
  - {name: near, from: "a:1", to: "b:1"}
  - {name: far, from: "a:2", to: "b:2"}
expect:
  - sm.unreached.length == 3
  - sm.unreached[0] == "right"
  - sm.unreached[1] == "a:2"
  - sm.unreached[2] == "b:2"
  - ports["b:2"].state == "Init"
  - flows.near.status == "done"
  - flows.far.status == "failed"
