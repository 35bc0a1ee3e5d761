# An HDR host meets a switch port that enables only EDR, and another host is plugged in late.
# See docs/lessons/02-training.md.
topology: star:hosts=3
links: {speed: HDR, width: 4x}
overrides:
  - {ports: "sw0:2", speed: EDR}
  - {ports: "h1:1", speed: HDR}
  - {ports: "h2:1", plugged: false}
events:
  - {at: 0s, plug: "h2:1"}
traffic:
  - {name: bulk, from: h0, to: h1, size: 16MiB}
until: 99ms
expect:
  - flows.bulk.gbps ~= 99.2 within 0.1
  - ports["h1:1"].speed == "EDR"
  - ports["h2:1"].phys_state == "PortConfigurationTraining"
  - errors.length == 0
