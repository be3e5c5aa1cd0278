import pytest

PACKAGES = """
packages:
  kit:
    1.0: {files: {kit/__init__.py: V = 1}}
    2.0:
      takes: 1m
      files: {kit/__init__.py: V = 2, kit/ops.py: "def half(n): return 1 // n", kit/notes.txt: hello}
    3.0rc1: {files: {kit/__init__.py: V = 3}}
  app:
    1.0: {requires: [kit<2], files: {app.py: V = 1}}
    2.0: {requires: [kit>=2], files: {app.py: V = 2}}
runtimes: {bare: {}, stocked: {packages: {kit: 2.0}}}
"""


def story(scenario, program, *requirements, runtime="bare", files=None):
    libraries = [
        {"requirements": each} if each.endswith(".txt") else {"pypi": {"package": each}}
        for each in requirements
    ]
    cluster = {"spark_version": runtime, "libraries": libraries}
    lines = "".join(f"  {line}\n" for line in program.splitlines())
    return scenario(f"{PACKAGES}cluster: {cluster}\nprogram: |\n{lines}", files)


def test_the_resolver_goes_back_on_a_choice_and_avoids_prereleases(scenario):
    program = "import app, kit; print(app.V, kit.V)"
    assert story(scenario, program, "app").output() == "2 2\n"
    assert story(scenario, program, "app", "kit!=2.0,<3").output() == "1 1\n"


def test_only_what_is_missing_takes_time_to_install(scenario):
    slow, quick = (
        story(scenario, "pass", "kit", runtime=name).attempt()["duration_ms"] for name in ("bare", "stocked")
    )
    assert slow - quick == 60_000


def test_requirements_files_name_one_another(scenario):
    files = {
        "deps/all.txt": "# pins\n-r base.txt\nabsent; os_name == 'nt'\n",
        "deps/base.txt": "KIT==1.0  # old\n",
    }
    assert story(scenario, "import kit; print(kit.V)", "deps/all.txt", files=files).output() == "1\n"
    files["deps/base.txt"] = "app\nkit=1\n"
    assert (
        "base.txt:2:1: 'kit=1' is not a requirement"
        in story(scenario, "pass", "deps/all.txt", files=files).rejection()
    )
    files["deps/base.txt"] = "-r all.txt\n"
    assert "circle" in story(scenario, "pass", "deps/all.txt", files=files).rejection()


def test_a_version_that_does_not_exist_fails_the_install(scenario):
    attempt = story(scenario, "print('ran')", "kit==9").attempt()
    assert (attempt["termination_code"], attempt["stdout"]) == ("LIBRARY_INSTALLATION_ERROR", "")
    assert "kit==9 (from versions: 1.0, 2.0, 3.0rc1)" in attempt["error"]["message"]


def test_an_old_pin_hides_the_whole_package(scenario):
    error = story(scenario, "x = 1\nimport kit.ops", "kit==1.0", runtime="stocked").attempt()["error"]
    assert (error["type"], error["line"]) == ("ModuleNotFoundError", 2)


def test_workers_import_packages_and_tracebacks_show_the_clusters_paths(scenario):
    program = """from importlib import metadata, resources
from kit.ops import half
print(metadata.version("kit"), resources.files("kit").joinpath("notes.txt").read_text())
print(spark.range(1, 2).select(F.udf(half, "int")("id")).first()[0])
half(0)"""
    attempt = story(scenario, program, runtime="stocked").attempt()
    assert attempt["stdout"] == "2.0 hello\n1\n"
    assert (attempt["error"]["file"], attempt["error"]["line"]) == ("main.py", 5)
    frame = '"/databricks/python/lib/python3.12/site-packages/kit/ops.py", line 1, in half\n    def half(n)'
    assert frame in attempt["error"]["traceback"]


def test_a_tasks_libraries_stay_for_its_run_alone(scenario):
    show = "program: import kit; print(kit.V)"
    first = "{task_key: a, takes: 1s, libraries: [{pypi: {package: kit==1.0}}]}"
    record = scenario(
        PACKAGES
        + "cluster: {spark_version: stocked}\nevents: [{run: pins}, {at: 1h, run: other}]\njobs:\n"
        + f"  pins: {{tasks: [{first}, {{task_key: b, depends_on: [{{task_key: a}}], {show}}}]}}\n"
        + f"  other: {{tasks: [{{task_key: c, {show}}}]}}\n"
    ).record()
    assert [run["tasks"][-1]["attempts"][0]["stdout"] for run in record["runs"]] == ["1\n", "2\n"]


def test_a_jar_whose_class_is_nowhere_fails_where_it_is_used(scenario):
    error = scenario("""
        jars: {"org.x:reader": {"1": {calls: [org.x.Zip.open()], formats: {sheet: csv}}}}
        cluster: {libraries: [{jar: /jars/reader-1.jar}]}
        program: spark.read.format("sheet").load("s3://a/")
    """).attempt()["error"]
    assert "java.lang.NoClassDefFoundError: org/x/Zip" in error["message"]


@pytest.mark.parametrize("name", ["../x.py", "/x.py", "kit/../../x.py", "kit//x.py"])
def test_a_file_must_stay_inside_its_package(scenario, name):
    text = f"packages: {{kit: {{1.0: {{files: {{{name}: ''}}}}}}}}\nprogram: pass\n"
    assert "does not name a file inside the package" in scenario(text).rejection()


def test_removing_a_library_that_is_not_there_is_noticed(scenario):
    record = scenario("program: pass\nevents: [{remove_library: kit}]\n").record()
    assert record["notices"] == ["Cluster default had no library kit to remove."]
