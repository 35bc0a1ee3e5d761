# Allreduce by three algorithms.
# Three ways to do an allreduce over 16 hosts, one after another, each at three sizes. The ring
# takes 30 rounds, so it loses on small buffers; recursive doubling sends the whole buffer four
# times, so it loses on large ones. With the switches reducing, each host sends it only once.
topology: leaf-spine:leaves=4,spines=4,hosts=4
aggregation: streaming
links: {speed: NDR}
sm: {routing: ftree}
traffic:
  - {name: ring, collective: allreduce, algorithm: ring, size: [64, 64KiB, 4MiB]}
  - {name: doubling, collective: allreduce, algorithm: recursive-doubling, size: [64, 64KiB, 4MiB],
     start: 300us}
  - {name: sharp, collective: allreduce, algorithm: sharp, size: [64, 64KiB, 4MiB], start: 750us}
expect:
  - flows.doubling.sizes[0].time_ns < flows.ring.sizes[0].time_ns
  - flows.ring.sizes[2].time_ns < flows.doubling.sizes[2].time_ns
  - flows.sharp.sizes[0].time_ns < flows.doubling.sizes[0].time_ns
  - flows.ring.busbw_gbytes < 50      # a ring cannot pass the link's rate
  - flows.sharp.busbw_gbytes > 80     # but this can
  - flows.sharp.aggregation_nodes == 5  # four leaves and one spine
