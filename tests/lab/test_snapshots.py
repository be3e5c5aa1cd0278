"""`test` holds scenarios to their expectations and snapshots."""

COUNTING = "program: print(spark.range(10).count())\nvariants: {other: {program: print('other')}}\n"


def test_snapshot_is_written_only_on_request_and_then_holds(scenario):
    counting = scenario(COUNTING)
    snapshot = counting.folder / "s.snap"
    assert counting.test().returncode == 0
    assert not snapshot.exists()
    assert counting.test("--update").returncode == 0
    assert "> 10\n" in snapshot.read_text()
    snapshot.write_bytes(b"\xef\xbb\xbf" + snapshot.read_bytes().replace(b"\n", b"\r\n"))
    assert counting.test().stdout.endswith("2 passed, 0 failed\n")


def test_change_is_shown_as_a_diff(scenario):
    scenario(COUNTING).test("--update")
    done = scenario(COUNTING.replace("10", "11")).test()
    assert done.returncode == 1
    assert "- > 10\n" in done.stdout
    assert "+ > 11\n" in done.stdout
    assert done.stdout.endswith("1 passed, 1 failed\n")


def test_removed_variant_is_noticed(scenario):
    scenario(COUNTING).test("--update")
    assert "FAIL  s.yaml --variant other" in scenario(COUNTING.splitlines()[0]).test().stdout


def test_failed_run_passes_only_if_something_says_it_should_fail(scenario):
    assert scenario("program: 1 / 0\nexpect: [error.line = 1]").test().returncode == 0
    failing = scenario("program: 1 / 0")
    assert failing.run().returncode == 0
    assert failing.test().returncode == 1
    failing.test("--update")
    assert failing.test().returncode == 0


def test_update_does_not_excuse_an_expectation(scenario):
    assert scenario("program: print(1)\nexpect: [stdout = '']").test("--update").returncode == 1


def test_update_does_not_write_through_a_link(scenario):
    counting = scenario(COUNTING, {"notes.txt": "mine"})
    (counting.folder / "s.snap").symlink_to("notes.txt")
    assert counting.test("--update").returncode == 2
    assert (counting.folder / "notes.txt").read_text() == "mine"


def test_folder_is_searched_and_a_bad_file_does_not_hide_the_rest(scenario, firedrill):
    folder = scenario(COUNTING, {"deep/bad.yml": "progam: x"}).folder
    done = firedrill("test", ".", cwd=folder)
    assert done.returncode == 2
    assert "bad.yml:1:1" in done.stderr
    assert done.stdout.endswith("2 passed, 0 failed, 1 bad file\n")
