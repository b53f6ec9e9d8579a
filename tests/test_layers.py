from pathlib import Path

from importlinter.cli import lint_imports


def test_imports_point_one_way():
    config = Path(__file__).parents[1] / "pyproject.toml"
    assert lint_imports(str(config), no_cache=True) == 0
