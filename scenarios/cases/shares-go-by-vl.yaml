# Two VLs of equal weight get half of a port each, however many flows they carry.
topology: star:hosts=4
traffic:
  - {name: a, from: h0, to: h3, sl: 0, duration: 4ms}
  - {name: b, from: h1, to: h3, sl: 0, duration: 4ms}
  - {name: c, from: h2, to: h3, sl: 1, duration: 4ms}
expect:
  - flows.a.gbps / 99.22 ~= 25% within 0.002
  - flows.b.gbps / 99.22 ~= 25% within 0.002
  - flows.c.gbps / 99.22 ~= 50% within 0.002
