import json
import os
import socket
import textwrap

import pytest


def attempt(firedrill, program, *options, more="", env=None):
    body = textwrap.indent(textwrap.dedent(program).strip(), "  ")
    run = firedrill(
        "run", firedrill.write("lab/s.yaml", f"{more}\nprogram: |\n{body}\n"), "--json", *options, env=env
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)["runs"][0]["tasks"][0]["attempts"][0]


def outcomes(firedrill, expressions, *options):
    """For each expression, "ok" or the name of what it raised."""
    program = f"""
        import os, resource, socket, subprocess
        for text in {expressions!r}:
            try:
                eval(text)
                print("ok")
            except Exception as error:
                print(type(error).__name__)
        """
    return attempt(firedrill, program, *options)["stdout"].split()


def test_host_files_can_be_neither_read_nor_changed(firedrill):
    secret = firedrill.write("secret.txt", "key")
    mode = secret.stat().st_mode
    path, folder = repr(str(secret)), repr(str(firedrill.folder))
    tries = [
        f"open({path}).read()",
        f"open({path}, 'a')",
        f"os.open({path}, os.O_RDONLY | os.O_TRUNC)",
        f"os.truncate({path}, 0)",
        f"os.remove({path})",
        f"os.chmod({path}, 0)",
        f"os.listdir({folder})",
        f"open({folder} + '/new', 'w')",
        f"open({folder} + '/lab/s.yaml').read()",
    ]
    assert outcomes(firedrill, tries) == ["PermissionError"] * len(tries)
    assert (secret.read_text(), secret.stat().st_mode) == ("key", mode)
    assert outcomes(firedrill, tries[:1], "--no-sandbox") == ["ok"]


def test_the_engine_gives_no_host_file_either(firedrill):
    secret = firedrill.write("secret.txt", "key")
    error = attempt(firedrill, f"spark.read.text('file:{secret}').show()")["error"]
    assert error["condition"] == "PATH_NOT_FOUND"


def test_a_udf_is_confined_too(firedrill):
    secret = firedrill.write("secret.txt", "key")
    error = attempt(
        firedrill, f"spark.range(1).select(F.udf(lambda _: open('{secret}').read())('id')).show()"
    )["error"]
    assert "PermissionError" in error["message"]


def test_no_connection_reaches_a_server_on_loopback(firedrill):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        connect = [f"socket.create_connection({server.getsockname()!r})"]
        assert outcomes(firedrill, connect) == ["PermissionError"]
        with pytest.raises(BlockingIOError):
            server.accept()
        assert outcomes(firedrill, connect, "--no-sandbox") == ["ok"]


def test_no_process_is_started_or_signalled_and_no_limit_raised(firedrill):
    tries = [
        "subprocess.run(['/bin/true'])",
        "os.execv('/bin/true', ['true'])",
        f"os.kill({os.getpid()}, 0)",
        "resource.setrlimit(resource.RLIMIT_CPU, (-1, -1))",
    ]
    assert outcomes(firedrill, tries) == [
        "PermissionError",
        "PermissionError",
        "PermissionError",
        "ValueError",
    ]


def test_the_environment_is_not_inherited(firedrill):
    shown = attempt(firedrill, "import os; print(os.environ.get('TOKEN'))", env={"TOKEN": "key"})
    assert shown["stdout"] == "None\n"


def test_memory_and_output_are_bounded(firedrill):
    assert attempt(firedrill, "bytes(5 << 30)")["error"]["type"] == "MemoryError"
    flood = attempt(firedrill, "while True: print('x' * 1_000_000)")
    assert "16 MiB of output" in flood["error"]["message"]


@pytest.mark.parametrize(
    "message", ["'[1]'", """'{"op":"failed"}'""", """'{"op":"count","plan":99}'""", "'[' * 100_000"]
)
def test_what_arrives_on_the_socket_is_not_trusted(firedrill, message):
    program = f"""
        import os, struct
        message = ({message}).encode()
        os.write(3, struct.pack("QQ", len(message), 0) + message)
        os.read(3, 1)
        raise SystemExit(1)
        """
    assert attempt(firedrill, program)["result"] == "FAILED"


def test_own_modules_and_pandas_still_work(firedrill):
    firedrill.write("lab/src/rates.py", "VAT = 2")
    program = """
        import rates, zoneinfo
        double = F.pandas_udf(lambda ids: ids * rates.VAT, "long")
        total = spark.range(3).select(double("id").alias("v")).toPandas().v.sum()
        print(total, zoneinfo.ZoneInfo("Asia/Tokyo"))
        """
    assert attempt(firedrill, program, more="python_path: [src]")["stdout"] == "6 Asia/Tokyo\n"
