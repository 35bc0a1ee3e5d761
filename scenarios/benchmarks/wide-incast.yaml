# Many hosts write to `hot`, and `victim` passes by. The table of settings in
# docs/links.md comes from this run, with --set "traffic.incast.hosts=['a[0-9]', b]" and so on.
topology: |
  graph {
    node [type=switch, ports=40]; left; right
    node [type=hca, ports=1]
    {v a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 a11 a12 a13 a14 a15 a16 a17 a18 a19 a20 a21 a22 a23 a24 a25 a26 a27 a28 a29} -- left
    {w hot b} -- right
    left -- right [speed=NDR]
  }
congestion_control: {marking_rate: 1, ccti_timer: 20}
until: 5ms
traffic:
  - {name: incast, pattern: incast, hosts: ["a[0-2]", b], to: hot, size: 1GiB}
  - {name: victim, from: v, to: w, size: 1GiB}
expect:
  - flows.victim.gbps > 90
