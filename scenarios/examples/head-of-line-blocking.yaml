# A slow host holds up packets for an idle one.
# h0 sends to a slow host, and now and then to an idle one. In a FIFO input, those packets wait
# behind the ones for the slow host: 4.1 us each at SDR, and up to 15 in the 64 KiB buffer.
# With --set switches.inputs=voq they wait only for room in the buffer, and with
# --set traffic.victim.sl=1 they have a VL of their own. The expectation then fails.
topology: star:hosts=3
switches: {inputs: fifo}
overrides:
  - {ports: "h1:1", speed: SDR}
traffic:
  - {name: slow, from: h0, to: h1, duration: 5ms}
  - {name: victim, from: h0, to: h2, size: 4KiB, depth: 1, start: 100us, duration: 4ms}
expect:
  - flows.victim.latency_ns.min > 14 * 4124
