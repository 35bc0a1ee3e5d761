# A disabled port shows Disabled, and its peer Polling. Both ends of a pulled cable show Polling.
# A link that returns trains for 100 ms, and then waits in Init for a manager, which has stopped.
topology: star:hosts=4
events:
  - {at: 1ms, disable: "sw0:2", unplug: ["sw0:3", "sw0:4"]}
  - {at: 2ms, plug: "sw0:4", stop_sm: h0}
expect:
  - ports["sw0:2"].phys_state == "Disabled"
  - ports["h1:1"].phys_state == "Polling"
  - ports["sw0:2"].state == "Down"
  - ports["h1:1"].state == "Down"
  - ports["sw0:3"].phys_state == "Polling"
  - ports["h2:1"].phys_state == "Polling"
  - ports["h3:1"].phys_state == "LinkUp"
  - ports["h3:1"].state == "Init"
  - degraded[0].cause == "disabled"
  - degraded[1].cause == "unplugged"
