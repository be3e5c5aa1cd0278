"""Files as people save and type them give what a clean one does."""

import pytest

SAVED = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}

FILES = {
    "s.yaml": """# Für später
data:
  s3://a/csv/: {from: mes données (2)/städte.csv}
  s3://a/json/: {from: mes données (2)/städte.json}
  s3://a/sample/: {from: mes données (2)/städte.csv, rows: 30}
program: {file: mes données (2)/job.py}
expect:
  - stages[size(stages) - 1].input_records.total = 30
""",
    "mes données (2)/städte.csv": "id,city\n1,Köln\n2,東京\n",
    "mes données (2)/städte.json": '{"id": 1, "city": "Köln"}\n{"id": 2, "city": "東京"}\n',
    "mes données (2)/job.py": '''for rows in spark.read.csv("s3://a/csv/", header=True), spark.read.json("s3://a/json/"):
    print([f"""{row.id}
{row.city}""" for row in rows.collect()])
spark.read.text("s3://a/sample/").collect()
''',
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_however_it_is_saved(scenario, save):
    files = {name: save(text) for name, text in FILES.items()}
    assert scenario(files.pop("s.yaml"), files).output() == "['1\\nKöln', '2\\n東京']\n" * 2


def test_yaml_traps_stay_text(scenario):
    traps = "[no, NO, off, 1.10, 010, 12:30, 0x1F]"
    record = scenario(f"""
        data: {{/t: {{rows: 200, columns: {{on: {{choice: {traps}}}}}}}}}
        jobs:
          no:
            parameters: [{{name: off, default: 1.10}}]
            tasks:
              - {{task_key: 010, takes: 1s}}
              - task_key: yes
                depends_on: [{{task_key: 010}}]
                spark_python_task: {{parameters: {traps}}}
                program: |
                  import sys
                  assert {{row.on for row in spark.read.parquet("/t").collect()}} == set(sys.argv[1:8])
                  print(*sys.argv[1:8], dbutils.widgets.get("off"))
    """).record()
    run = record["runs"][0]
    assert (run["job"], run["result"], run["tasks"][0]["task_key"]) == ("no", "SUCCESS", "010")
    assert run["tasks"][-1]["attempts"][0]["stdout"] == "no NO off 1.10 010 12:30 0x1F 1.10\n"


def test_inputs_of_a_loop_stay_as_written(scenario):
    record = scenario("""
        jobs:
          j:
            tasks:
              - task_key: loop
                for_each_task:
                  inputs: [no, 1.10, 010, 12:30, 7, 2.5]
                  task:
                    task_key: each
                    spark_python_task: {parameters: ["{{input}}"]}
                    program: import sys; print(sys.argv[1], end=" ")
    """).record()
    attempts = [attempt for task in record["runs"][0]["tasks"] for attempt in task["attempts"]]
    assert "".join(attempt["stdout"] for attempt in attempts) == "no 1.10 010 12:30 7 2.5 "


def test_json_in_utf16_is_read_whole_or_refused_by_name(firedrill):
    (firedrill.folder / "in.json").write_bytes('{"city": "Köln"}\n'.encode("utf-16"))
    run = firedrill.submit("""
        print(spark.read.json("in.json", multiLine=True).first().city)
        spark.read.json("in.json")
    """)
    assert run.stdout == "Köln\n"
    assert "UTF-16 or UTF-32 without the option `multiLine`" in run.stderr


def test_sql_pasted_with_no_break_spaces(firedrill):
    run = firedrill("submit", firedrill.write("q.sql", "select 1.5 as x, 2 as y".replace(" ", "\xa0")))
    assert "|1.5|2" in run.stdout.replace(" ", ""), run.stderr
