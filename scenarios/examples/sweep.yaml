# A scenario to sweep over seeds and settings.
# A random permutation over static routes. How long it takes depends on which flows collide, and so
# on the seed: one run says little. docs/sweep.md runs it over many.
topology: fat-tree:k=4
sm: {routing: ftree}
traffic:
  - {name: perm, pattern: permutation, size: 256KiB}
expect:
  - totals.dropped == 0
