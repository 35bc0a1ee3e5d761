# A limited member talks to a full one, both ways. What one limited member sends to another reaches
# the receiver, which drops it. h3 is no member: its switch port drops what is sent to it, and it
# cannot send. 0x8001 and 0x0001 are the same partition.
topology: star:hosts=4
partitions:
  - {name: storage, pkey: 0x8001, full: h0, limited: "h[1-2]"}
traffic:
  - {name: request, from: h1, to: h0, partition: 0x0001}
  - {name: reply, from: h0, to: h1, partition: 0x8001}
  - {name: sideways, from: h1, to: h2, partition: storage, transport: ud, count: 3}
  - {name: outwards, from: h0, to: h3, partition: storage, transport: ud, count: 2}
  - {name: inwards, from: h3, to: h0, partition: storage}
expect:
  - flows.request.bytes == 64KiB
  - flows.reply.bytes == 64KiB
  - flows.sideways.messages + flows.outwards.messages == 0
  - ports["h2:1"].counters.PortRcvPkts == 3
  - ports["h2:1"].counters.PkeyViolations == 3
  - ports["sw0:4"].counters.PortXmitConstraintErrors == 2
  - ports["h3:1"].counters.PortRcvPkts == 0
  - flows.inwards.status == "failed"
  - flows.inwards.error == "h3:1 is no member of the partition 'storage'"
  - totals.dropped == 5
