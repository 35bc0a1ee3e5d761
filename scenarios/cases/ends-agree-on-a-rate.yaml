# A link trains to the best rate that both ends enable and its cable carries.
topology: star:hosts=4
overrides:
  - {ports: "sw0:1", speed: DDR}
  - {ports: "h0:1", speed: SDR}
  - {ports: "sw0:2", width: 12x}
  - {ports: "h1:1", width: 4x}
  - {ports: "h2:1", speed: HDR, cable: dac, length: 5m}
  - {ports: "h3:1", cable: dac, length: 20m}
expect:
  - ports["sw0:1"].speed == "SDR"
  - ports["sw0:2"].width == "4x"
  - ports["sw0:3"].speed == "EDR"
  - ports["sw0:4"].speed == null
  - ports["sw0:4"].phys_state == "Polling"
  - degraded[2].cause == "reach"
  - degraded[3].cause == "reach"
