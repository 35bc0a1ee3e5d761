# Unfair shares behind two switches, and congestion control as the cure.
# After the experiment of Gran et al., "First experiences with congestion control in InfiniBand
# hardware" (IPDPS 2010). Its set-up and settings are recalled, so the checks are for orientation.
# With --set congestion_control.enabled=false, H6 and H7 get a third of H5's 13 Gb/s each, and
# H2, H3 and the victim a sixth.
topology: |
  graph {
    node [type=switch, ports=8]; S1; S2
    node [type=hca, ports=1]
    {H1 H2 H3} -- S1
    {H4 H5 H6 H7} -- S2
    S1 -- S2 [speed=QDR]
  }
links: {speed: DDR, mtu: 2048}
hosts: {bus: 13Gb/s}   # slower than their links, so it takes the Victim_Mask to mark at H5's port
switches: {service: round-robin}
congestion_control:
  threshold: 15
  marking_rate: 1
  packet_size: 8
  ccti_increase: 1
  ccti_limit: 127
  ccti_min: 0
  ccti_timer: 150
until: 50ms
traffic:
  - {name: victim, from: H1, to: H4, size: 1GiB}
  - {name: H2, from: H2, to: H5, size: 1GiB}
  - {name: H3, from: H3, to: H5, size: 1GiB}
  - {name: H6, from: H6, to: H5, size: 1GiB}
  - {name: H7, from: H7, to: H5, size: 1GiB}
expect:
  - flows.victim.gbps >= 0.9 * 13
  - flows.H2.gbps ~= 13 / 4 within 25%
  - flows.H3.gbps ~= 13 / 4 within 25%
  - flows.H6.gbps ~= 13 / 4 within 25%
  - flows.H7.gbps ~= 13 / 4 within 25%
