import pytest

ROOT = """
    bundle: {name: shop}
    include: [resources/*.yml, missing/*.yml]
    artifacts: {wheel: {type: whl, path: .}}
    variables:
      catalog: {description: Where to write, default: scratch}
      schema: {default: "${bundle.name}_${bundle.target}"}
      small:
        type: complex
        default: {num_workers: 1, data_security_mode: SINGLE_USER}
    targets:
      dev: {mode: development, default: true}
      prod:
        mode: production
        run_as: {service_principal_name: etl}
        variables: {catalog: main}
        resources: {jobs: {nightly: {tasks: [{task_key: refresh, max_retries: 1}]}}}
"""
JOBS = """
    x-compute: &compute {job_cluster_key: small}
    resources:
      pipelines: {silver: {name: silver}}
      jobs:
        nightly:
          name: ${bundle.name} nightly
          permissions: [{level: CAN_VIEW, group_name: users}]
          a_key_of_next_year: {x: 1}
          schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}
          job_clusters:
            - job_cluster_key: small
              new_cluster: ${var.small}
          tasks:
            - task_key: load
              <<: *compute
              notebook_task:
                notebook_path: ../src/load.py
                base_parameters:
                  into: ${var.catalog}.${var.schema}
                  name: "{{job.name}}"
            - task_key: refresh
              depends_on: [{task_key: load}]
              pipeline_task:
                pipeline_id: ${resources.pipelines.silver.id}
            - task_key: report
              run_job_task:
                job_id: ${resources.jobs.report.id}
        report:
          tasks:
            - {task_key: mail, notebook_task: {notebook_path: /Shared/mail}}
"""
FILES = {
    "databricks.yml": ROOT,
    "resources/jobs.yml": JOBS,
    "src/load.py": "print(*dbutils.widgets.getAll().values())",
}
INCLUDE = "include: [databricks.yml]\nstand_ins: {'*': {takes: 5m}, mail: {takes: 1m}}\n"


def test_the_default_target(scenario):
    record = scenario(INCLUDE, FILES).record()
    nightly, report = record["runs"]
    load, refresh, _ = (task["attempts"][0] for task in nightly["tasks"])
    assert load["stdout"] == "scratch.shop_dev [dev user] shop nightly\n"
    assert (refresh["duration_ms"], report["duration_ms"]) == (300_000, 60_000)
    assert record["clusters"][0]["key"] == "small"
    assert any("pauses the schedule" in notice for notice in record["notices"])


def test_another_target_with_changes_from_the_scenario(scenario):
    changes = """
bundle: {target: prod, variables: {schema: sales}}
until: 2d
jobs: {nightly: {tasks: [{task_key: report, disabled: true}]}}
events: [{flaky: {task: refresh, probability: 1}}]
"""
    runs = scenario(INCLUDE + changes, FILES).record()["runs"]
    assert [[len(task["attempts"]) for task in run["tasks"]] for run in runs] == [[1, 2, 0]] * 2
    assert runs[0]["tasks"][0]["attempts"][0]["stdout"] == "main.sales shop nightly\n"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "s.yaml",
            "'*': {takes: 5m}, ",
            "",
            "jobs.yml:23:11: the pipeline_task of task 'refresh' cannot be run",
        ),
        ("s.yaml", "mail:", "maill:", "s.yaml:2:31: there is no task 'maill'; did you mean 'mail'?"),
        ("resources/jobs.yml", "var.catalog", "var.catalg", "no variable 'catalg'; did you mean 'catalog'?"),
        ("resources/jobs.yml", "depends_on", "depends_no", "did you mean 'depends_on'?"),
        ("databricks.yml", "default: scratch", "default: '${var.catalog}'", "in a circle"),
        ("s.yaml", "databricks.yml", "resources/jobs.yml", "this is '${var.small}'; give it a value"),
    ],
)
def test_faults(scenario, file, old, new, message):
    files = {**FILES, "s.yaml": INCLUDE}
    assert message in scenario("", {**files, file: files[file].replace(old, new)}).rejection()
