# Reads, atomics, UC and errors.
# One of each: a read, a shared counter, a lock, UC, a slow receiver, and a write out of bounds.
topology: star:hosts=6
links: {length: 10m}
traffic:
  - {name: read, from: h0, to: h1, op: read, size: 1MiB, count: 8, verify: true, cm: true}
  - {name: counter, pattern: incast, hosts: "h[2-4]", to: h5, op: fetch-add, count: 1000}
  - {name: lock, pattern: incast, hosts: "h[2-4]", to: h5, op: cmp-swap, count: 100, depth: 1}
  - {name: uc, from: h2, to: h3, transport: uc, size: 1MiB, verify: true}
  - {name: slow, from: h3, to: h4, op: send, size: 4KiB, count: 32, receives: 8, repost: 50us}
  - {name: stray, from: h4, to: h2, size: 64KiB, count: 3, region_size: 32KiB}
expect:
  - flows.read.gbps > 98
  - flows.read.corrupt == 0
  - flows.counter.atomic_value == 3000
  - flows.lock.atomic_value == flows.lock.swaps
  - flows.lock.swaps < 300
  - flows.uc.acks == 0
  - flows.slow.rnr_naks == 3
  - flows.stray.status == "failed"
  - flows.stray.error == "IBV_WC_REM_ACCESS_ERR"
  - flows.stray.flushed == 2
