"""`explore` holds the simulator, and a user's program, to invariants under drawn faults and settings."""

import json

COUNTS_PARTITIONS = """
program: {file: q.sql}
variants: {late: {events: [{at: 9h, kill_executor: 0}]}}
"""
PARTITIONS = "select distinct spark_partition_id() p from (select id from range(999) distribute by id)"


def explored(firedrill, *arguments):
    done = firedrill("explore", "--json", *arguments)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_slice_of_seeds_holds_every_invariant_and_reaches_rare_paths(firedrill):
    status, report = explored(firedrill, "shop-day", "--seeds", 40)
    assert [seed["violation"] for seed in report["seeds"]] == [None] * 40
    assert status == 0
    assert sum(seed["answer_compared"] for seed in report["seeds"]) > 15
    assert len({seed["digest"] for seed in report["seeds"]}) == 40
    for path in ["executor_lost", "stage_retried", "spill", "speculation_won", "sort_merge_join"]:
        assert report["rare_paths"][path] > 0, path
    assert list(firedrill.folder.iterdir()) == []


def test_task_that_waits_for_memory_holds_every_invariant(scenario, firedrill):
    scenario(
        """
        extends: shop-day
        cluster: {node_type_id: i3.xlarge, spark_conf: {spark.executor.cores: 2, spark.executor.memory: 2g}}
        events: [{at: 210742ms, fill_disk: {executor: 1, leave: 200MB}}]
        """
    )
    assert firedrill("explore", "--replay", "s.yaml").stdout == "s.yaml holds every invariant\n"


def test_shards_share_out_the_seeds_counting_from_zero_or_one(scenario, firedrill):
    scenario("program: {file: q.sql}", {"q.sql": "select count(*) from range(1000) group by id % 3"})
    whole = explored(firedrill, "s.yaml", "--seeds", 5)[1]["seeds"]
    shards = [explored(firedrill, "s.yaml", "--seeds", 5, "--shard", f"{i}/2")[1]["seeds"] for i in range(3)]
    assert sorted(shards[0] + shards[1], key=lambda seed: seed["seed"]) == whole
    assert shards[2] == shards[0]
    assert firedrill("explore", "s.yaml", "--shard", "3/2").returncode == 2


def test_answer_that_depends_on_a_setting_is_shrunk_to_it_and_replays(scenario, firedrill):
    scenario(COUNTS_PARTITIONS, {"q.sql": f"select count(*) from ({PARTITIONS})"})
    for variant in ([], ["--variant", "late"]):
        status, report = explored(firedrill, "s.yaml", "--seeds", 6, *variant)
        violation = next(seed["violation"] for seed in report["seeds"] if seed["violation"])
        assert (status, violation["invariant"]) == (1, "same_answer")
        shrunk = (firedrill.folder / violation["file"]).read_text()
        assert 1 <= shrunk.count(" spark.") <= 2
        assert "at_stage" not in shrunk
        replayed = firedrill("explore", "--replay", violation["file"], *variant)
        assert (replayed.returncode, "breaks same_answer" in replayed.stdout) == (1, True)
        assert firedrill("run", violation["file"], *variant).returncode == 0


def test_rows_that_a_setting_doubles_are_noticed(scenario, firedrill):
    scenario(COUNTS_PARTITIONS, {"q.sql": f"create table t using parquet as {PARTITIONS}"})
    assert "breaks rows_written_once" in firedrill("explore", "s.yaml", "--seeds", 6).stdout


def test_choice_that_the_cluster_refuses_is_left_out(scenario, firedrill):
    cluster = "cluster: {node_type_id: i3.8xlarge, spark_conf: {spark.driver.memory: 100g}}\n"
    scenario(cluster + "program: {file: q.sql}", {"q.sql": "select 1"})
    status, report = explored(firedrill, "s.yaml", "--seeds", 2)
    assert status == 0
    assert not any("node_type_id" in seed["cluster"] for seed in report["seeds"])


def test_error_that_only_a_setting_brings_has_no_cause(scenario, firedrill):
    scenario(COUNTS_PARTITIONS, {"q.sql": f"select assert_true(count(*) = 1) from ({PARTITIONS})"})
    status, report = explored(firedrill, "s.yaml", "--seeds", 6)
    violation = next(seed["violation"] for seed in report["seeds"] if seed["violation"])
    assert (status, violation["invariant"]) == (1, "failure_has_cause")
    assert "USER_RAISED_EXCEPTION" in violation["detail"]


def test_error_of_the_calm_run_needs_no_other_cause(scenario, firedrill):
    scenario("program: {file: q.sql}", {"q.sql": "select 1 / (id - 7) from range(9)"})
    status, report = explored(firedrill, "s.yaml", "--seeds", 3)
    assert (status, {seed["result"] for seed in report["seeds"]}) == (0, {"FAILED"})


def test_costs_read_from_system_tables_are_no_answer(firedrill):
    status, report = explored(firedrill, "system-tables", "--seeds", 2)
    assert (status, [seed["answer_compared"] for seed in report["seeds"]]) == (0, [False, False])
