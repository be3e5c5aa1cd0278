"""Lists, with their licences, the packages of a conda environment that have files in a copy of part of it."""

import argparse
import json
import os
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("copy", type=Path)
    args = parser.parse_args()
    copied = {
        os.path.relpath(os.path.join(folder, name), args.copy)
        for folder, _, names in os.walk(args.copy)
        for name in names
    }
    print("This folder holds files of these conda-forge packages, each under its own licence.\n")
    for record in sorted((args.environment / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if not copied.isdisjoint(package["files"]):
            print(f"{package['name']} {package['version']}: {package.get('license', 'not stated')}")


if __name__ == "__main__":
    main()
