# Storage and MPI traffic on one fabric.
# A storm of small files slows an allreduce that uses none of its hosts, and a VL of its own restores
# it. The same allreduce runs three times: before the storm, in it on the same VL, and in it on
# another. The spine's cables have room for both. See docs/workloads.md.
topology: leaf-spine:leaves=2,spines=1,hosts=8
links: {speed: EDR, vls: 2}
overrides:
  - {ports: "spine0:*", speed: NDR}
storage:
  - {hosts: h15, bandwidth: 200Gb/s, service_time: 10us, channels: 256}
traffic:
  - {name: quiet, collective: allreduce, algorithm: ring, hosts: ["h[0-1]", "h[8-9]"], size: 2MiB}
  - {name: storm, nfs: write-files, hosts: "h[2-7]", to: h15, size: 64KiB, depth: 8,
     start: 300us, duration: 2500us}
  - {name: same-vl, collective: allreduce, algorithm: ring, hosts: ["h[0-1]", "h[8-9]"], size: 2MiB,
     start: 500us}
  - {name: own-vl, collective: allreduce, algorithm: ring, hosts: ["h[0-1]", "h[8-9]"], size: 2MiB,
     start: 2400us, sl: 1}
expect:
  - flows.same-vl.busbw_gbytes < flows.quiet.busbw_gbytes / 4
  - flows.own-vl.busbw_gbytes ~= flows.quiet.busbw_gbytes within 2%
  - flows.storm.goodput_gbps > 90
  - flows.storm.finish_ns > flows.own-vl.finish_ns
