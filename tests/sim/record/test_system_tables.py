import pytest

TIMELINE = """
    start: 2024-03-11 06:50:00
    jobs:
      nightly:
        tasks:
          - {task_key: extract, takes: 80m}
          - {task_key: load, depends_on: [{task_key: extract}], program: "print(spark.range(9).count())"}
    """


def test_sql_shows_a_run_cut_at_each_clock_hour(scenario):
    run = scenario(TIMELINE).firedrill(
        "sql",
        "s.yaml",
        "select date_format(period_start_time, 'HH:mm') t, result_state s "
        "from system.lakeflow.job_run_timeline",
    )
    assert run.stdout.replace(" ", "").split()[3:-1] == ["|06:50|NULL|", "|07:00|NULL|", "|08:00|SUCCEEDED|"]


def test_runs_that_share_a_cluster_share_its_cost(scenario):
    scenario("""
        cluster: {node_type_id: i3.xlarge, num_workers: 1}
        jobs:
          a: &job {tasks: [{task_key: t, program: "spark.range(9).count()", takes: 2h}]}
          b: *job
          own: {tasks: [{task_key: t, takes: 2h, new_cluster: {node_type_id: i3.xlarge, num_workers: 1}}]}
        expect:
          # Two nodes of 1 DBU and $0.312 an hour, for two hours and the time to start.
          - forall(runs, r -> r.dbus / if(r.job = 'own', 4, 2) between 0.98 and 1.1)
          - forall(runs, r -> abs(r.cost / r.dbus - 0.312 - if(r.job = 'own', 0.15, 0.55)) < 0.001)
          - (select sum(usage_quantity) from system.billing.usage where usage_metadata.job_id is not null)
            between run.dbus - 0.001 and run.dbus + 0.001
          - (select sum(num_tasks) from system.spark.stages) = (select count(*) from system.spark.tasks)
        """).record()


@pytest.mark.parametrize(
    ("events", "statement", "denied"),
    [
        (
            "revoke: {object: main.gold, from: etl}",
            "create table main.gold.t as select 1 a",
            "USE SCHEMA on Schema 'main.gold'",
        ),
        (
            "revoke: {object: main.raw.t, from: etl}",
            "select * from main.raw.t",
            "SELECT on Table 'main.raw.t'",
        ),
        ("revoke: {object: main, from: etl}", "delete from main.raw.t", "USE CATALOG on Catalog 'main'"),
        ("revoke: {object: 's3://out', from: etl}", "create table delta.`s3://out/t` (a int)", "WRITE FILES"),
        ("revoke: {object: main.raw, from: other}", "select * from main.raw.t", None),
        (
            "revoke: {object: main, from: etl}}, {grant: {object: main.raw, to: etl}",
            "delete from main.raw.t",
            None,
        ),
        ("grant: {object: system.lakeflow, to: etl}", "select * from system.lakeflow.job_run_timeline", None),
        (
            "grant: {object: system.lakeflow, to: etl}",
            "select * from system.billing.usage",
            "'system.billing'",
        ),
    ],
)
def test_grants(scenario, events, statement, denied):
    error = scenario(f"""
        data:
          main.raw.t: {{rows: 10, columns: {{id: {{sequence: 0}}}}}}
        jobs: {{main: {{run_as: {{service_principal_name: etl}}}}}}
        program: |
          pass
          spark.sql("{statement}").collect()
        events: [{{{events}}}]
        """).attempt()["error"]
    if denied is None:
        assert error is None
    else:
        assert (error["condition"], error["line"]) == ("INSUFFICIENT_PERMISSIONS", 2)
        assert denied in error["message"]
