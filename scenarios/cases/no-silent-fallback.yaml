# A ring is no fat tree. With `routing: ftree` alone, the run is refused with the same reason.
topology: ring:switches=5
sm: {routing: "ftree,updn"}
traffic:
  - {name: shift, pattern: shift, by: 2, size: 1MiB}
expect:
  - sm.routing == "updn"
  - sm.refusals.length == 1
  - flows.shift.status == "done"
