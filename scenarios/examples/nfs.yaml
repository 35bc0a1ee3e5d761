# NFS over RDMA and over TCP.
# A large read and a storm of small files, each over RDMA and over TCP, and each on a server of its
# own. See docs/workloads.md.
topology: star:hosts=12
links: {speed: EDR}
storage:
  - {hosts: "h[0-3]", bandwidth: 80Gb/s, service_time: 20us}
traffic:
  - {name: read-rdma, nfs: read, from: h4, to: h0, size: 16MiB}
  - {name: read-tcp, nfs: read, proto: tcp, from: h5, to: h1, size: 16MiB}
  - {name: storm-rdma, nfs: write-files, hosts: "h[6-8]", to: h2, count: 200, depth: 1}
  - {name: storm-tcp, nfs: write-files, proto: tcp, hosts: "h[9-11]", to: h3, count: 200, depth: 1}
expect:
  - flows.read-rdma.goodput_gbps > 70
  - flows.read-tcp.goodput_gbps < 21
  - flows.storm-rdma.files == 600
  - flows.storm-rdma.goodput_gbps < 2
