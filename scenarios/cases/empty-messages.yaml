# A message of no bytes is still one packet. A send, or a write with immediate data, uses up a
# receive. "done" means that the sender's request has completed too.
topology: pair
traffic:
  - {name: send, from: h0, to: h1, size: 0, op: send}
  - {name: datagram, from: h0, to: h1, size: 0, transport: ud}
  - {name: write, from: h0, to: h1, size: 0, immediate: true}
expect:
  - flows.send.status == "done"
  - flows.datagram.status == "done"
  - flows.write.status == "done"
  - flows.send.receives == 1
  - flows.datagram.receives == 1
  - flows.write.receives == 1
  - ports["h0:1"].counters.PortXmitPkts == 3
  - ports["h0:1"].counters.PortXmitData == 6 + 8 + 11   # bare; with a DETH; with a RETH and ImmDt
  - flows.send.gbps + flows.datagram.gbps + flows.write.gbps == 0
