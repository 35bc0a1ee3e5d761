# Routers between subnets.
# Two subnets, each with its own manager, prefix and LIDs, and two routers between them. Four flows
# cross at once, two by each router, while a cable fails in the second subnet.
topology: subnets:count=2,routers=2,leaves=2
subnets:
  - {name: compute, node: h0}
  - {name: storage, manager: h15, prefix: "fd00:0:0:2::"}
routers: {latency: 200ns}
traffic:
  - {name: a, from: h0, to: h8, size: 2MiB}
  - {name: b, from: h1, to: h9, size: 2MiB}
  - {name: c, from: h4, to: h12, size: 2MiB}
  - {name: d, from: h5, to: h13, size: 2MiB}
events:
  - {at: 100us, unplug: "leaf2:6"}
expect:
  - totals.bytes == 8MiB
  - routers.r0.forwarded >= 1024
  - routers.r1.forwarded >= 1024
  - ports["h0:1"].lid == ports["h8:1"].lid
  - sm.timeline[0].manager == "h15"
