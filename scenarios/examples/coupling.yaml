# Mainframe coupling links, near and far.
# A coupling facility serves one system in its own room over 12x, and one 40 km away over 1x. There
# a request holds its subchannel for 0.42 ms, so 7 of them are nearly always busy.
# Try --set traffic.remote.subchannels=32, or --set traffic.local.chpids=5, which ends IFB3.
topology: |
  graph {
    node [type=hca]
    local -- cf_12x [length="20m"]
    remote -- cf_1x [length="40km"]
  }
traffic:
  - {name: local, coupling: mixed, from: local, to: cf_12x, adapters: HCA3-O, chpids: 4,
     arrivals: 15000, duration: 200ms, timing: 64ms}
  - {name: remote, coupling: mixed, from: remote, to: cf_1x, adapters: HCA3-O LR,
     arrivals: 15000, duration: 200ms, timing: 64ms}
expect:
  - flows.local.service_ns.mean < 9us
  - flows.local.all_busy == 0
  - flows.remote.service_ns.mean ~= 420us within 1%
  - flows.remote.all_busy > 50%
  - degraded.length == 0
