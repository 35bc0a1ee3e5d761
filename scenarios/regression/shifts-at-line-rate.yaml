# On a full fat tree, ftree gives each flow of a shift its cables to itself. Here is every shift of
# 16 hosts, one after another. The slowest flow of each comes close to the 99.2 Gb/s of payload that
# a cable carries; two flows on one cable would get half of that.
topology: fat-tree:k=4
sm: {routing: ftree}
traffic:
  - {name: by1, pattern: shift, by: 1, size: 2MiB, start: 0us}
  - {name: by2, pattern: shift, by: 2, size: 2MiB, start: 200us}
  - {name: by3, pattern: shift, by: 3, size: 2MiB, start: 400us}
  - {name: by4, pattern: shift, by: 4, size: 2MiB, start: 600us}
  - {name: by5, pattern: shift, by: 5, size: 2MiB, start: 800us}
  - {name: by6, pattern: shift, by: 6, size: 2MiB, start: 1000us}
  - {name: by7, pattern: shift, by: 7, size: 2MiB, start: 1200us}
  - {name: by8, pattern: shift, by: 8, size: 2MiB, start: 1400us}
  - {name: by9, pattern: shift, by: 9, size: 2MiB, start: 1600us}
  - {name: by10, pattern: shift, by: 10, size: 2MiB, start: 1800us}
  - {name: by11, pattern: shift, by: 11, size: 2MiB, start: 2000us}
  - {name: by12, pattern: shift, by: 12, size: 2MiB, start: 2200us}
  - {name: by13, pattern: shift, by: 13, size: 2MiB, start: 2400us}
  - {name: by14, pattern: shift, by: 14, size: 2MiB, start: 2600us}
  - {name: by15, pattern: shift, by: 15, size: 2MiB, start: 2800us}
expect:
  - flows.by1.flow_gbps.min > 98
  - flows.by2.flow_gbps.min > 98
  - flows.by3.flow_gbps.min > 98
  - flows.by4.flow_gbps.min > 98
  - flows.by5.flow_gbps.min > 98
  - flows.by6.flow_gbps.min > 98
  - flows.by7.flow_gbps.min > 98
  - flows.by8.flow_gbps.min > 98
  - flows.by9.flow_gbps.min > 98
  - flows.by10.flow_gbps.min > 98
  - flows.by11.flow_gbps.min > 98
  - flows.by12.flow_gbps.min > 98
  - flows.by13.flow_gbps.min > 98
  - flows.by14.flow_gbps.min > 98
  - flows.by15.flow_gbps.min > 98
