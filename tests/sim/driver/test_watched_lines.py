import pytest

SCENARIO = """
    data:
      s3://b/t/: {{rows: 4, files: 2, columns: {{id: {{sequence: 1}}}}}}
    program: |
      def files():
          return len(dbutils.fs.ls("s3://b/t/"))
      counts = [
          files(),
      ]
      # A comment.
      for _ in range(2):
          counts.append(files())
      print(counts, files())
    events:
      - {{after_line: {line}, delete_file: {{data: s3://b/t/, file: 0}}}}
"""


@pytest.mark.parametrize(
    ("line", "printed"),
    [(2, "[2, 1, 1] 1"), (4, "[2, 1, 1] 1"), (6, "[2, 1, 1] 1"), (8, "[2, 2, 1] 1"), (7, "[2, 2, 2] 1")],
)
def test_an_event_happens_once_after_the_statement_on_its_line(scenario, line, printed):
    assert scenario(SCENARIO.format(line=line)).output() == printed + "\n"


def test_a_call_within_a_module_belongs_to_the_programs_line(scenario):
    files = {"src/jobs.py": "def count(spark):\n    return spark.range(3).count()"}
    report = (
        scenario("python_path: [src]\nprogram: |\n  import jobs\n  jobs.count(spark)\n", files).run().stdout
    )
    activities = {line.partition("| ")[2]: line.partition("|")[0] for line in report.splitlines()}
    assert "job" in activities["jobs.count(spark)"]
    assert activities["import jobs"].split() == ["1"]
