"""The direction of imports between packages, and the absence of cycles between modules."""

import ast
import graphlib
import re
from functools import cache

import pytest
from support import ROOT

PACKAGE_DIRECTORY = ROOT / "heptascore"
# The layers that each package may import, beside itself. `diagnostics` and the top-level modules serve all of them.
ALLOWED_LAYERS = {
    "rules": set(),
    "pca": set(),
    "competition": {"rules", "pca"},
    "reading": {"rules", "pca", "competition"},
    "analysis": {"rules", "pca", "competition", "reading"},
    "output": {"rules", "pca", "competition"},
    "results": {"rules", "pca", "competition", "reading", "analysis", "output"},
    "api": {"rules", "pca", "competition", "reading", "analysis", "output", "results"},
    "web": {"output", "results", "api"},
    "cli": {"api", "web"},
}
ENTRY_POINTS = {"heptascore", "heptascore.__main__"}
MODULE_PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE_DIRECTORY.rglob("*.py"))
}


@cache
def find_imported_modules(module_name):
    """Return the heptascore modules that `module_name` imports, including lazily or inside a function."""
    imported_names = set()
    for node in ast.walk(ast.parse(MODULE_PATHS[module_name].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            imported_names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module_name} has a relative import"
            for alias in node.names:
                submodule_name = f"{node.module}.{alias.name}"
                if submodule_name in MODULE_PATHS:
                    imported_names.add(submodule_name)
                elif submodule_name != "heptascore.__version__":
                    imported_names.add(node.module)
    return imported_names & MODULE_PATHS.keys()


def get_package_name(module_name):
    """Return the second part of a dotted name, such as `reading` or `files`."""
    return module_name.split(".")[1] if "." in module_name else ""


def test_every_package_has_a_layer():
    package_names = {path.parent.name for path in PACKAGE_DIRECTORY.glob("*/__init__.py")}
    assert package_names == {*ALLOWED_LAYERS, "diagnostics"}


def test_each_module_imports_only_its_allowed_layers():
    violations = []
    for module_name in MODULE_PATHS.keys() - ENTRY_POINTS:
        package_name = get_package_name(module_name)
        forbidden_layers = ALLOWED_LAYERS.keys() - ALLOWED_LAYERS.get(package_name, set()) - {package_name}
        for imported_name in find_imported_modules(module_name):
            if get_package_name(imported_name) in forbidden_layers:
                violations.append(f"{module_name} imports {imported_name}")
    assert sorted(violations) == []


def test_modules_have_no_import_cycle():
    graph = {module_name: find_imported_modules(module_name) for module_name in MODULE_PATHS}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(f"Import cycle: {' -> '.join(reversed(error.args[1]))}")


def test_no_module_imports_click():
    pattern = re.compile(r"(?:import|from) click")
    assert [name for name, path in MODULE_PATHS.items() if pattern.search(path.read_text("utf-8"))] == []
