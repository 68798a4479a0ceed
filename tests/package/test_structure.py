"""The import rules that keep the layers apart, and the package readable and portable."""

import ast
import importlib.util
import sys
from graphlib import TopologicalSorter

import pytest
from support import ROOT, run_python

import purelinreg as plr

LESSON = {"formulas", "metrics", "running", "shuffle", "split"}
CORE = LESSON | {"errors", "exact", "limits"}
BASE = CORE | {"coercion", "dates"}
MATHEMATICS = {"regression", "inference"}
ALLOWED_IMPORTS = {
    **{name: set() for name in LESSON | {"dates", "errors", "limits"}},
    "split": {"shuffle"},
    "exact": {"errors"},
    "coercion": {"errors", "exact"},
    "regression": CORE | {"regression"},
    "inference": CORE | MATHEMATICS,
    "render": BASE | {"render"},
    "reader": BASE | {"render", "reader"},
    "inputs": BASE | {"render", "reader", "regression", "inputs"},
    "api": BASE | MATHEMATICS | {"render", "reader", "inputs", "api"},
    "cli": BASE | {"render", "reader", "inputs", "api", "cli"},
    "testing": BASE | {"render", "regression", "api", "testing"},
    "strategies": set(),
    "__main__": {"cli"},
}
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in (ROOT / "purelinreg").rglob("*.py")
    if path.stem != "__init__"
}


def find_imports(module):
    """Yield the absolute name of everything that `module` imports."""
    package = module.rpartition(".")[0]
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield source
            if node.level:
                yield from (f"{source}.{alias.name}" for alias in node.names)


def get_layer(module):
    return module.split(".")[1]


def find_modules_using(attributes):
    """Return the modules that access one of `attributes`, directly or by its name in a string."""
    return {
        module.removeprefix("purelinreg.")
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if (isinstance(node, ast.Attribute) and node.attr in attributes)
        or (isinstance(node, ast.Constant) and node.value in attributes)
    }


@pytest.mark.parametrize("module", sorted(TREES))
def test_a_module_imports_only_the_layers_below_it(module):
    own = [name for name in find_imports(module) if name.startswith("purelinreg.")]
    layers = set(map(get_layer, own)) & ALLOWED_IMPORTS.keys()
    assert layers <= ALLOWED_IMPORTS[get_layer(module)]


def test_there_is_no_import_cycle():
    graph = {module: set(find_imports(module)) & TREES.keys() for module in TREES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)  # raises on a cycle


def test_the_commands_reach_the_mathematics_only_through_the_public_functions():
    internal = {f"purelinreg.api.{name}" for name in ("solving", "residuals", "model.unwrap_model")}
    imported = {name for m in TREES if get_layer(m) == "cli" for name in find_imports(m)}
    assert not imported & internal


def test_the_mathematics_builds_no_text():
    nodes = [node for m in TREES if get_layer(m) in MATHEMATICS for node in ast.walk(TREES[m])]
    assert not [node for node in nodes if isinstance(node, ast.JoinedStr)]


def test_only_the_column_and_the_linear_algebra_handle_numerators():
    modules = find_modules_using({"numerator", "numerators", "denominator", "scales"})
    allowed = {"exact", "coercion", "api.lesson", "regression.gram", "regression.factorization"}
    assert {module for module in modules if not module.startswith("reader.")} <= allowed


def test_only_the_boundary_inspects_the_objects_of_other_libraries():
    modules = find_modules_using({"dtype", "iloc", "ndim", "tolist", "to_numpy", "__array__"})
    assert modules <= {"coercion", "inputs.splitting", "inputs.containers", "api.estimator"}


def test_only_the_standard_library_is_imported():
    packages = {name.partition(".")[0] for module in TREES for name in find_imports(module)}
    assert packages - sys.stdlib_module_names <= {"purelinreg", "shuffle", "hypothesis", "openpyxl"}


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports are new in 3.15")
@pytest.mark.parametrize(
    ("code", "unused"),
    [
        ("import purelinreg", [""]),
        (
            "import purelinreg; purelinreg.fit([1, 2], [3, 5])",
            ["inference", "cli", "reader.table", "render.chart", "inputs.parser"],
        ),
        (
            "from purelinreg.cli.main import main; main(['fit', 'examples/salaries.csv'])",
            ["render.chart", "api.diagnosis", "api.serialization", "inputs.parser"],
        ),
    ],
)
def test_a_fit_loads_only_the_modules_that_it_uses(code, unused):
    loaded = run_python("-c", f"{code}; import sys; print(*sys.modules)").stdout.split()
    prefixes = tuple(f"purelinreg.{name}" for name in unused)
    assert "purelinreg" in loaded and [name for name in loaded if name.startswith(prefixes)] == []


def test_every_public_function_has_a_doctest():
    for name in set(plr.__all__) - {"testing"}:
        value = getattr(plr, name)
        assert isinstance(value, type) or ">>>" in value.__doc__
    assert not hasattr(plr, "no_such_name")
