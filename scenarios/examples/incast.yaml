# Fifteen hosts write to one. Credits keep the fabric lossless and the last link full, but the
# shares are not fair: each switch splits a port evenly among its inputs, so the neighbour on the
# same leaf is done long before the hosts that merge on their way.
topology: fat-tree:k=4
sm: {routing: ftree}
traffic:
  - {name: incast, pattern: incast, to: h0, size: 4MiB, per_flow: true}
expect:
  - flows.incast.gbps ~= 99.22 within 0.5%   # 100 Gb/s x 4096 / 4128
  - flows.incast.per_flow[0].from == "h1"
  - flows.incast.per_flow[0].gbps ~= 99.22 / 2 within 1%   # it shares h0's port with one uplink
  - flows.incast.flow_gbps.min ~= 99.22 / 15 within 1%
  - totals.dropped == 0
