# Members sit on three leaves of a tree with eight spines. Each gets one copy of each message, and
# h3, which is no member, gets none. The links of h5 and h9 are below the group's MTU and rate.
topology: leaf-spine:leaves=4,spines=8,hosts=4
overrides:
  - {ports: "h5:1", mtu: 1024}
  - {ports: "h9:1", speed: SDR}
groups:
  - {name: news, members: [h1, h4, h5, h9, h12, h13], mtu: 2048, rate: 40Gb/s}
traffic:
  - {name: feed, pattern: multicast, from: h0, group: news, count: 100}
expect:
  - flows.feed.members.h1.messages == 100
  - flows.feed.members.h4.messages == 100
  - flows.feed.members.h12.messages == 100
  - flows.feed.members.h13.messages == 100
  - ports["h3:1"].counters.PortRcvPkts == 0
  - totals.packet_hops == 100 * 8   # five host cables, one up, and two down
  - groups.news.members.h5.error == "its MTU of 1024 is below the group's 2048"
  - groups.news.members.h9.error == "its rate of 10 Gb/s is below the group's 40 Gb/s"
  - flows.feed.members.h5.messages + flows.feed.members.h9.messages == 0
  - totals.dropped == 0
