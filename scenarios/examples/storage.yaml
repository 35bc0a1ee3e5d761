# What limits a storage target.
# Two storage targets, each with 8 channels of 100 us and a medium of 24 Gb/s. Large reads get the
# medium's bandwidth. Small ones get 8 / 100 us = 80,000 a second, which is a ninth of it.
topology: star:hosts=4
links: {speed: HDR}
hosts: {profile: connectx-6}
switches: {profile: quantum}
storage:
  - {hosts: "h[2-3]", service_time: 100us, bandwidth: 24Gb/s, channels: 8}
traffic:
  - {name: large, from: h0, to: h2, op: read, size: 1MiB, count: 50}
  - {name: small, from: h1, to: h3, op: read, size: 4KiB, count: 1400}
expect:
  - flows.large.gbps ~= 24 within 1%
  - flows.small.messages / flows.small.finish_ns * 1000000000 ~= 80000 within 1%
