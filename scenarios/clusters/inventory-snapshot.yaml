title: A pin for somebody else's notebook breaks the weekly snapshot
about: >
  The job was green last week. Then pyarrow==3.0.0 was added to the shared cluster, where it hides the
  runtime's whole package, and load_stock dies on its import after the 90-minute extract. Both versions of
  pyarrow here are the drill's own miniatures: the real 3.0.0 does have pyarrow.compute.
start: 2024-03-04 03:00:00
until: 8d

packages:
  pyarrow:
    3.0.0:
      files:
        pyarrow/__init__.py: __version__ = "3.0.0"
    14.0.1:
      files:
        pyarrow/__init__.py: __version__ = "14.0.1"
        pyarrow/compute.py: |
          def sum(values):
              total = 0
              for value in values:
                  total += value
              return total

cluster: {spark_version: 15.4.x-scala2.12}   # It comes with pyarrow 14.0.1.

data:
  s3://erp/stock/:
    rows: 60_000
    files: 4
    columns:
      warehouse: {type: int, between: [1, 12]}
      on_hand: {type: int, between: [0, 400]}

jobs:
  inventory_snapshot:
    schedule: {quartz_cron_expression: "0 30 3 ? * MON", timezone_id: UTC}
    tasks:
      - {task_key: extract_erp, takes: 90m}
      - task_key: load_stock
        depends_on: [{task_key: extract_erp}]
        takes: 2h
        program: |
          import pyarrow.compute as pc
          stock = spark.read.parquet("s3://erp/stock/")
          by_warehouse = stock.groupBy("warehouse").agg(F.sum("on_hand").alias("units")).collect()
          print(pc.sum(row.units for row in by_warehouse), "units in", len(by_warehouse), "warehouses")
      - {task_key: build_aggregates, depends_on: [{task_key: load_stock}], takes: 15m}
      - {task_key: quality_checks, depends_on: [{task_key: build_aggregates}], takes: 5m}
      - {task_key: publish, depends_on: [{task_key: quality_checks}], takes: 2m}

events:
  - {at: 2024-03-10 16:00:00, install_library: {pypi: {package: pyarrow==3.0.0}}}

expect:
  - runs.result = array('SUCCESS', 'FAILED') and run.blockers = array('load_stock')
  - error.type = 'ModuleNotFoundError' and contains(error.message, 'pyarrow.compute') and error.line = 1
  - tasks.extract_erp.result = 'SUCCESS' and tasks.publish.result = 'UPSTREAM_FAILED'
  - exists(clusters[0].libraries, l -> l.version = '3.0.0' and l.scope = 'cluster' and l.hides = '14.0.1')

variants:
  unpin-and-repair:
    about: The pin goes, the job names its own version, and the repair leaves the extract alone.
    events:
      - {at: 2024-03-11 06:00:00, remove_library: pyarrow}
      - &scope_to_job
        at: 2024-03-11 06:05:00
        edit_job: {tasks: [{task_key: load_stock, libraries: [{pypi: {package: pyarrow==14.0.1}}]}]}
      - &repair {at: 2024-03-11 06:10:00, repair: inventory_snapshot}
    expect: &repaired
      - run.result = 'SUCCESS' and size(tasks.extract_erp.attempts) = 1
      - run.repairs[0].duration between interval 140 minutes and interval 150 minutes
  job-scope-alone:
    about: The job's own version wins over the cluster's, so the other notebook may keep its pin.
    events: [*scope_to_job, *repair]
    expect: *repaired
  new-run:
    about: It works, but repeats the 90-minute extract.
    events:
      - {at: 2024-03-11 06:00:00, remove_library: pyarrow}
      - {at: 2024-03-11 06:10:00, run: inventory_snapshot}
    expect:
      - run.result = 'SUCCESS' and run.duration > interval 230 minutes
  repair-alone:
    about: A false fix. The pin is still there.
    events: [*repair]
    expect: &still_broken
      - run.result = 'FAILED' and tasks.load_stock.attempts[1].error.type = 'ModuleNotFoundError'
  restart:
    about: A false fix. A cluster installs its libraries again each time that it starts.
    events:
      - {at: 2024-03-11 06:00:00, edit_cluster: {}}
      - *repair
    expect: *still_broken
