title: The job did not run as explain() said it would
about: The filtered side turns out small, so adaptive execution replaces the sort-merge join by a broadcast join.
scale: 5000

cluster: {node_type_id: m5d.2xlarge, num_workers: 2}

data:
  s3://library/books/:
    rows: 20e6
    files: 8
    columns:
      book_id: {sequence: 0}
      shelf: {type: int, between: [1, 50]}
  s3://library/loans/:
    rows: 100e6
    files: 16
    columns:
      book_id: {references: {data: s3://library/books/, column: book_id}}
      days: {type: int, between: [1, 60]}

program: |
  rare = spark.read.parquet("s3://library/books/").filter("shelf = 7")
  loans = spark.read.parquet("s3://library/loans/").join(rare, "book_id")
  loans.explain()
  loans.write.parquet("s3://library/rare_loans/")

expect:
  - stdout like '%SortMergeJoin%' and queries[0].plan like '%Final Plan%BroadcastHashJoin%Initial Plan%'

exercise:
  ticket: A reviewer noticed that the plan which the job prints is not the one that its stages show, and wants to know which is wrong.
  hints:
    - When does Spark first know how many books pass the filter?
  questions:
    - id: planned
      ask: Which join operator did explain() print?
      answer: regexp_extract(stdout, '([A-Za-z]+Join)')
    - id: change
      ask: What happened while the query ran?
      choices:
        a: {text: A skewed partition was split, when: "queries[0].plan like '%skew=true%'", why: No partition stands out.}
        b:
          text: One side proved small and was broadcast
          when: queries[0].plan like '%Final Plan%BroadcastHashJoin%Initial Plan%'
          why: Adaptive execution plans again after each shuffle, from measured sizes. It is on by default.
        c: {text: The join failed and was retried in another way, when: "exists(stages, s -> s.failure is not null)", why: Nothing failed.}
