"""Which version of an app is installed, read without starting it."""

import json
from importlib.metadata import distributions

from tests.support.programs import TOOLS


def from_pypi(name):
    (packages,) = (TOOLS / "field" / name).glob("lib/python3.*/site-packages")
    return next(iter(distributions(name=name, path=[str(packages)]))).version


def from_npm(name):
    return json.loads((TOOLS / "field/npm/node_modules" / name / "package.json").read_text())["version"]


def from_conda(prefix, name):
    (record,) = (TOOLS / prefix / "conda-meta").glob(f"{name}-[0-9]*.json")
    return json.loads(record.read_text())["version"]
