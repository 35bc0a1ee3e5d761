# VL arbitration shares a port among three classes.
# Three classes meet at one port. Control traffic is in the high table, and the two others share
# the rest three to one: a full packet takes 65 blocks, and their weights are 195 and 65.
topology: star:hosts=4
qos: {vlarb_high: "2:16", vlarb_low: "0:195,1:65"}
traffic:
  - {name: compute, from: h0, to: h3, sl: 0, duration: 2ms}
  - {name: storage, from: h1, to: h3, sl: 1, duration: 2ms}
  - {name: control, from: h2, to: h3, sl: 2, duration: 2ms, op: send, size: 64, rate: 50Mb/s}
expect:
  - flows.compute.gbps / flows.storage.gbps ~= 3 within 2%
  # 145 ns on an idle fabric, and 332 ns for the one packet that may be on the wire.
  - flows.control.latency_ns.max < 480ns
