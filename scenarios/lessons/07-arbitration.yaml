# Three VLs meet at the switch's port to h3. See docs/lessons/07-arbitration.md.
topology: star:hosts=4
qos: {vlarb_low: "0:195,1:65,2:1"}
traffic:
  - {name: compute, from: h0, to: h3, sl: 0, duration: 5ms}
  - {name: storage, from: h1, to: h3, sl: 1, duration: 5ms}
  - {name: control, from: h2, to: h3, sl: 2, duration: 5ms, op: send, size: 64, rate: 50Mb/s}
expect:
  - flows.control.latency_ns.max ~= 1470ns within 2%   # 145 + 4 x 331
  - flows.compute.gbps / flows.storage.gbps ~= 3 within 1%
  - flows.compute.gbps + flows.storage.gbps ~= 99.2 within 0.2
