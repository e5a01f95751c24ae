import ast

from tests.support import ROOT

LAYERS = [
    "cli",
    "excel",
    "api",
    "files",
    "tools",
    "xlsx",
    "report",
    "table",
    "stats",
    "limits",
    "words",
    "resources",
    "errors",
]


def test_imports_point_one_way():
    upwards = []
    for path in (ROOT / "xlreg").rglob("[!_]*.py"):
        layer = path.relative_to(ROOT / "xlreg").with_suffix("").parts[0]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("xlreg."):
                upwards += [(path.name, node.module)] * (LAYERS.index(node.module.split(".")[1]) < LAYERS.index(layer))
    assert not upwards
