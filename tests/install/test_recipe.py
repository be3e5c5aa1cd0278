import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECIPE = (ROOT / "packaging/conda/recipe.yaml").read_text()


def test_every_version_is_the_programs(firedrill):
    version = firedrill("--version").stdout.split()[1]
    assert f'version: "{version}"' in RECIPE
    assert f'version = "{version}"' in (ROOT / "python/pyproject.toml").read_text()


def test_the_recipe_pins_what_the_environment_does():
    environment = dict(re.findall(r"- (\S+?)=(\S+)", (ROOT / "environment.yml").read_text()))
    recipe = dict(re.findall(r"- (\S+) (\S+)\.\*", RECIPE))
    assert "libarrow" in recipe
    assert recipe.items() <= environment.items()
