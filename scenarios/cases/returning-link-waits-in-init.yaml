# Two cables come back. The manager is there for the first, and has gone before the second.
topology: star:hosts=3
events:
  - {at: 1ms, unplug: [h1, h2]}
  - {at: 2ms, plug: h1}
  - {at: 1s, stop_sm: h0}
  - {at: 2s, plug: h2}
expect:
  - ports["h1:1"].state == "Active"
  - ports["h2:1"].phys_state == "LinkUp"
  - ports["h2:1"].state == "Init"
  - ports["sw0:3"].state == "Init"
