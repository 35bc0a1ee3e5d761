# The run that `make bench` times: each of 1,024 hosts writes 2 MB to another.
topology: fat-tree:k=16
seed: 1
links: {speed: EDR, width: 4x, length: 3m, mtu: 4096, vls: 1, buffer: 32KiB}
switches: {latency: 100ns}
sm: {routing: ftree}
traffic: [{name: perm, pattern: permutation, op: write, transport: rc, size: 2MB}]
expect: [totals.dropped == 0]
