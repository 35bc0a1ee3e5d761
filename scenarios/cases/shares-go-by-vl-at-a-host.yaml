# Three streams leave one adapter. Its two VLs get half each, and the queue pairs on VL0 take turns.
topology: pair
traffic:
  - {name: a, from: h0, to: h1, sl: 0, duration: 4ms}
  - {name: b, from: h0, to: h1, sl: 0, duration: 4ms}
  - {name: c, from: h0, to: h1, sl: 1, duration: 4ms}
expect:
  - flows.a.gbps / 99.22 ~= 25% within 0.002
  - flows.b.gbps / 99.22 ~= 25% within 0.002
  - flows.c.gbps / 99.22 ~= 50% within 0.002
