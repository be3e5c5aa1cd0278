"""Run by `firedrill submit`: saves the requests behind each DataFrame of other programs as fuzzing seeds.

Its arguments are the folder for the seeds, then the programs. protocol.cpp describes a seed.
"""

import contextlib
import hashlib
import json
import re
import runpy
import sys
from pathlib import Path

from _firedrill import channel, engine

PLAN = re.compile(rb'"@plan(\d+)"')
requests = {}  # By the handle of the DataFrame that each made.
exchange = engine.exchange


class MarkingTable(engine._ExpressionTable):
    """Marks handles, so that a seed can number its own from 0."""

    def reference(self, value):
        if isinstance(value, engine.Plan) and isinstance(value.handle, int):
            return f"@plan{value.handle}"
        return super().reference(value)


def request_bytes(fields, payload):
    table = MarkingTable()
    text = channel.to_json(fields, table.reference)
    text = f'{text[:-1]},"expressions":[{",".join(table.entries)}]}}\n'
    text = re.sub(r'"origin":\[.*?\],?', '"origin":null,', text).replace(",}", "}")
    return re.sub(r'"function":\d+', '"function":0', text).encode() + payload


def recording_exchange(op, fields, payload=b""):
    reply = exchange(op, fields, payload)
    if op in ("transform", "create_frame"):
        kept = {key: fields[key] for key in ("relation", "schema", "rows") if key in fields}
        requests[reply[0]] = request_bytes(kept, payload)
    elif op in ("sql", "read", "checkpoint"):  # The fuzzer has no files, so an empty frame stands in.
        requests[reply[0]] = json.dumps({"schema": exchange("schema", {"plan": reply[0]})[0]}).encode()
    return reply


def ancestry(handle):
    return {handle}.union(*(ancestry(int(parent)) for parent in set(PLAN.findall(requests[handle]))))


def seed_of(handle):
    handles = sorted(ancestry(handle))
    whole = b"\n--\n".join(requests[each] for each in handles)
    return PLAN.sub(lambda mark: b"%d" % handles.index(int(mark[1])), whole)


engine.exchange = recording_exchange
for program in sys.argv[2:]:
    with contextlib.suppress(Exception):  # Some are meant to fail.
        runpy.run_path(program)
for handle in requests:
    seed = seed_of(handle)
    (Path(sys.argv[1]) / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
