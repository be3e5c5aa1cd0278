ON_THE_CLUSTER = "existing_cluster_id: default"
WORK = f"jobs: {{j: {{tasks: [{{task_key: t, takes: 1h, {ON_THE_CLUSTER}}}]}}}}\n"


def types(cluster):
    return [event["type"] for event in cluster["events"]]


def attempts(record, run=0):
    return record["runs"][run]["tasks"][0]["attempts"]


def test_live_clusters_share_the_quota_and_give_it_back(scenario):
    record = scenario("""
        cloud: {vcpu_quota: 20}
        jobs:
          a: &job {tasks: [{task_key: t, takes: 10m, new_cluster: {num_workers: 2}}]}
          b: *job
        events: [{run: a}, {at: 1m, run: b}, {at: 1h, run: b}]
    """).record()
    assert [run["result"] for run in record["runs"]] == ["SUCCESS", "FAILED", "SUCCESS"]
    assert "In use: 12. Requested: 12." in record["clusters"][1]["termination_message"]
    assert attempts(record, 1)[0]["termination_code"] == "CLUSTER_ERROR"


def test_an_edit_restarts_the_cluster_and_fails_what_runs_on_it(scenario):
    record = scenario("""
        cluster: {spark_conf: {app.kept: a, app.dropped: b}}
        program: |
          print(spark.conf.get("app.kept"), spark.conf.get("app.dropped", "-"))
          spark.range(10).count()
          import time; time.sleep(600)
        events:
          - {at: 5m, edit_cluster: {num_workers: 3, spark_conf: {app.dropped: null}}}
          - {at: 6m, repair: main}
    """).record()
    first, second = attempts(record)
    assert (first["duration_ms"], first["error"]["type"], first["stdout"]) == (
        300_000,
        "ClusterError",
        "a b\n",
    )
    assert (second["result"], second["stdout"], len(second["executors"])) == ("SUCCESS", "a -\n", 3)
    (cluster,) = record["clusters"]
    assert types(cluster) == ["CREATING", "RUNNING", "EDITED", "RESTARTING", "RUNNING", "TERMINATING"]
    assert [node["duration_ms"] for node in cluster["nodes"][:3]] == [300_000] * 3


def test_a_changed_script_applies_to_the_next_task(scenario):
    record = scenario(
        WORK
        + "scripts: {/a.sh: {takes: 20s}}\n"
        + "cluster: {init_scripts: [{workspace: {destination: /a.sh}}]}\n"
        + "events: [{run: j}, {at: 2h, run: j},\n"
        + "  {at: 10m, set_script: {path: /a.sh, exit_code: 1, stderr: oops}}]\n"
    ).record()
    assert [(run["result"], run["duration_ms"]) for run in record["runs"]] == [
        ("SUCCESS", 3_765_000),
        ("FAILED", 20_000),
    ]
    assert record["clusters"][0]["init_scripts"][0]["stderr"] == "oops"


def test_spot_workers_are_replaced(scenario):
    text = "cluster: {aws_attributes: {availability: SPOT}}\nevents: [{at: 10m, reclaim_spot: {}}]\n"
    record = scenario(WORK + text).record()
    assert record["runs"][0]["result"] == "SUCCESS"
    assert types(record["clusters"][0]).count("NODES_LOST") == 2
    assert [node["spot"] for node in record["clusters"][0]["nodes"]] == [False, True, True, True, True]


def test_a_driver_on_a_spot_instance_takes_the_cluster_with_it(scenario):
    text = (
        "cluster: {aws_attributes: {availability: SPOT, first_on_demand: 0}}\ncloud: {spot_lifetime: 10m}\n"
    )
    record = scenario(WORK + text).record()
    assert record["runs"][0]["result"] == "FAILED"
    assert record["clusters"][0]["termination_code"] == "SPOT_INSTANCE_TERMINATION"


def test_a_cluster_that_cannot_replace_its_last_worker_terminates(scenario):
    events = "events: [{at: 9m, edit_cloud: {spot_available: false}}, {at: 10m, reclaim_spot: {}}]\n"
    codes = []
    for kind in ("SPOT", "SPOT_WITH_FALLBACK"):
        record = scenario(f"{WORK}{events}cluster: {{aws_attributes: {{availability: {kind}}}}}\n").record()
        codes.append(record["clusters"][0]["termination_code"])
    assert codes == ["AWS_INSUFFICIENT_INSTANCE_CAPACITY_FAILURE", None]


def test_a_pool_keeps_returned_machines_for_a_while(scenario):
    record = scenario("""
        instance_pools:
          p: {node_type_id: i3.xlarge, max_capacity: 3, idle_instance_autotermination_minutes: 30}
        jobs:
          j:
            max_concurrent_runs: 2
            tasks: [{task_key: t, takes: 1m, new_cluster: {instance_pool_id: p}}]
        events: [{run: j}, {at: 1m, run: j}, {at: 20m, run: j}, {at: 2h, run: j}]
    """).record()
    assert [run["duration_ms"] // 1000 for run in record["runs"]] == [205, 0, 100, 205]
    assert record["clusters"][1]["termination_code"] == "INSTANCE_POOL_MAX_CAPACITY_REACHED"


def test_an_idle_shared_cluster_stops_and_is_started_again(scenario):
    record = scenario(
        WORK + "cluster: {autotermination_minutes: 10}\nevents: [{run: j}, {at: 5h, run: j}]\n"
    ).record()
    assert [cluster["nodes"][0]["duration_ms"] // 1000 for cluster in record["clusters"]] == [4345, 3745]


def test_what_a_real_bundle_names_is_assumed_to_work(scenario):
    bundle = """
        resources:
          jobs:
            j:
              tasks:
                - task_key: t
                  notebook_task: {notebook_path: /Repos/etl/load}
                  libraries: [{whl: ../dist/*.whl}, {pypi: {package: requests==2.31.0}}]
                  new_cluster:
                    node_type_id: n1-standard-4
                    instance_pool_id: 0101-pool
                    init_scripts: [{volumes: {destination: /Volumes/a.sh}}]
    """
    record = scenario("include: [job.yml]\nstand_ins: {'*': {takes: 1m}}\n", {"job.yml": bundle}).record()
    assert record["runs"][0]["result"] == "SUCCESS"
    assert [library["status"] for library in record["clusters"][0]["libraries"]] == ["SKIPPED"] * 2
    assert len(record["notices"]) == 3
