# A manager on h0 brings up three switches and four hosts, one request at a time.
# See docs/lessons/09-bring-up.md.
topology: leaf-spine:leaves=2,spines=1,hosts=2
sm: {node: h0, outstanding: 1}
traffic:
  - {name: hello, from: h0, to: h2, op: send, size: 64}
expect:
  - sm.subnet_up_ns / sm.subnet_up_mads > 185   # the round trip to leaf0
  - sm.subnet_up_ns / sm.subnet_up_mads < 940   # and to h2
  - ports["h2:1"].state == "Active"
  - flows.hello.status == "done"
