# Neither arbitration table lists VL1. Its stream sends nothing, and the run ends and says why.
topology: star:hosts=2
qos: {vlarb_low: "0:64"}
traffic:
  - {name: served, from: h0, to: h1, sl: 0}
  - {name: starved, from: h0, to: h1, sl: 1}
expect:
  - flows.served.status == "done"
  - flows.starved.status == "unfinished"
  - flows.starved.packets == 0
  - end.cause == "packets wait on VL1 of h0:1, which no arbitration entry serves"
