# FECN and BECN free a flow that a hot spot holds up.
# Four hosts write to `hot`. Their backlog fills the cable between the switches, which has room for
# four times as much, and `victim` waits behind it. Congestion control slows the four to what `hot`
# can take, and the victim gets its rate back. cases/hot-spot-takes-a-victim.yaml has it off.
topology: ../../topologies/hot-spot.dot
switches: {service: round-robin}
congestion_control:
until: 4ms
traffic:
  - {name: incast, pattern: incast, hosts: [a, b, c, d], to: hot, size: 1GiB}
  - {name: victim, from: v, to: w, size: 1GiB}
expect:
  - flows.victim.gbps >= 0.9 * 99.22
  - flows.incast.gbps >= 0.85 * 99.22
  - congestion_control.marking_ports[0].port == "right:1"
  - totals.dropped == 0
