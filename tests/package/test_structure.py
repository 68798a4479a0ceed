"""The import rules that keep the layers apart, and the package readable and portable."""

import ast
import importlib.util
import sys
from graphlib import TopologicalSorter

import pytest
from support import ROOT, run_python

import purelinreg as plr

LESSON = {"formulas", "metrics", "running", "shuffle", "split"}
CORE = LESSON | {"errors", "limits", "columns.exact"}
BASE = CORE | {"columns", "render"}
MATHEMATICS = {"regression", "inference"}
API_PARTS = "lesson reading progress fitting analysis diagnostics plotting reporting".split()
API = [f"api.{part}" for part in API_PARTS]
# Each key may import itself, and anything within the packages or modules of its value.
ALLOWED_IMPORTS = {
    **{name: set() for name in LESSON | {"errors", "limits", "api"}},
    "strategies": {"errors", "inputs.validation"},
    "split": {"shuffle"},
    "columns": {"errors", "limits", "render.text", "render.document"},
    "regression": CORE,
    "inference": CORE | {"regression"},
    "render": BASE,
    "reader": BASE,
    "inputs": BASE | {"reader", "regression"},
    **{part: BASE | MATHEMATICS | {"reader", "inputs", *API[:i]} for i, part in enumerate(API)},
    "cli": BASE | {"reader", "inputs", "api"},
    "testing": BASE | {"regression", "inputs.validation", "api"},
    "__main__": {"cli"},
}
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "purelinreg").rglob("*.py")
}
TREES = {module: ast.parse(path.read_bytes()) for module, path in PATHS.items()}


def get_package(module):
    return module if PATHS[module].stem == "__init__" else module.rpartition(".")[0]


def find_imports(module):
    """Yield the absolute name of each module that `module` imports, or imports a name from."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = "." * node.level + (node.module or "")
            source = importlib.util.resolve_name(name, get_package(module))
            for alias in node.names:
                yield f"{source}.{alias.name}" if f"{source}.{alias.name}" in TREES else source


def is_within(module, names):
    return any(f"{module}.".startswith(f"purelinreg.{name}.") for name in names)


def find_modules_using(attributes):
    """Return the modules that access one of `attributes`, directly or by its name in a string."""
    return {
        module.removeprefix("purelinreg.")
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if (isinstance(node, ast.Attribute) and node.attr in attributes)
        or (isinstance(node, ast.Constant) and node.value in attributes)
    }


@pytest.mark.parametrize("module", sorted(TREES.keys() - {"purelinreg"}))
def test_a_module_imports_only_the_layers_below_it(module):
    layer = max((name for name in ALLOWED_IMPORTS if is_within(module, [name])), key=len)
    own = [name for name in find_imports(module) if name.startswith("purelinreg.")]
    assert [name for name in own if not is_within(name, {layer} | ALLOWED_IMPORTS[layer])] == []


def test_other_packages_import_only_the_names_that_the_reader_exports():
    imported = {name for m in TREES if not is_within(m, ["reader"]) for name in find_imports(m)}
    assert [name for name in imported if name.startswith("purelinreg.reader.")] == []


@pytest.mark.parametrize(
    "module", [module for module, path in PATHS.items() if b"__lazy_modules__" in path.read_bytes()]
)
def test_each_lazy_module_exists_and_is_imported(module):
    """A stale name raises no error: the module that it meant just loads eagerly."""
    imported = set(find_imports(module))
    imported |= {name.rpartition(".")[0] for name in imported}  # as in `from . import testing`
    assert set(importlib.import_module(module).__lazy_modules__) <= imported


def test_there_is_no_import_cycle():
    graph = {module: set(find_imports(module)) & TREES.keys() for module in TREES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)  # raises on a cycle


def test_the_commands_reach_the_mathematics_only_through_the_public_functions():
    imported = {name for m in TREES if is_within(m, ["cli"]) for name in find_imports(m)}
    assert not any(
        is_within(n, ["api.fitting.solving", "api.analysis.residuals"]) for n in imported
    )
    assert not any(b"unwrap_model" in PATHS[m].read_bytes() for m in TREES if is_within(m, ["cli"]))


def test_the_mathematics_builds_no_text():
    statements = [each for m in TREES if is_within(m, MATHEMATICS) for each in TREES[m].body]
    code = [each for each in statements if not ast.unparse(each).startswith("__lazy_modules__")]
    assert not [node for each in code for node in ast.walk(each) if isinstance(node, ast.JoinedStr)]


def test_only_the_column_and_the_linear_algebra_handle_numerators():
    modules = find_modules_using({"numerator", "numerators", "denominator", "scales"})
    allowed = {
        "columns.exact",
        "columns.coercion",
        "columns.typed",
        "api.lesson",
        "regression.gram",
        "regression.factorization",
    }
    assert {module for module in modules if not module.startswith("reader.")} <= allowed


def test_only_the_boundary_inspects_the_objects_of_other_libraries():
    modules = find_modules_using({"dtype", "iloc", "ndim", "tolist", "to_numpy", "__array__"})
    assert modules <= {
        "columns.coercion",
        "inputs.splitting",
        "inputs.containers",
        "api.fitting.estimator",
    }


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
            ["inference", "cli", "reader", "render.charts", "inputs.parser"],
        ),
        (
            "from purelinreg.cli.main import main; "
            "main(['fit', 'examples/salaries.csv', '--test-size', '0.2'])",
            [
                "render.charts",
                "api.diagnostics",
                "api.fitting.serialization",
                "formulas",
                "inference.influence",
                "cli.points",
                "inputs.parser",
            ],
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
