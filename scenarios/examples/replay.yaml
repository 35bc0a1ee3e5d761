# Traffic from a CSV file.
# Your own traffic, from a spreadsheet: h0 deals out work, h1 and h2 compute, and h3 gathers.
# Try --set links.speed=NDR, and --json - for each row's times.
topology: star:hosts=4
traffic:
  - {name: job, replay: replay.csv, per_row: true}
expect:
  - flows.job.rows_done == 8
  # At 99.22 Gb/s both parts take 676.4 us, the straggler 500 us, and its result 84.5 us.
  - flows.job.makespan_ns ~= 1260.9us within 0.5%
