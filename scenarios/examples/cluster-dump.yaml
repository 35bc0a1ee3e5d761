# The output of ibnetdiscover, as it is. For your own cluster:
#   ibnetdiscover > mine.topo
#   ibfab run cluster-dump.yaml --set topology=mine.topo --set expect=
topology: ../../topologies/small-cluster.topo
traffic:
  - {name: exchange, pattern: all-to-all, size: 4MiB}
expect:
  - flows.exchange.bytes == 48MiB   # 4 hosts x 3 peers x 4 MiB
  - ports["spine2:2"].speed == "FDR"   # the dump has one cable that came up slow
  - sm.unreached.length == 0
  - totals.dropped == 0
