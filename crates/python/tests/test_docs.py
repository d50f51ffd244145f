"""The examples in the docstrings and in the manual run."""

import doctest
import re
from pathlib import Path

import bitlife
import matplotlib
import pytest


def test_the_docstrings_examples_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = [getattr(bitlife, name) for name in bitlife.__all__]
    members += [bitlife, *vars(bitlife.Universe).values()]
    text = "\n\n".join(member.__doc__ or "" for member in members)
    test = doctest.DocTestParser().get_doctest(text, dict(vars(bitlife)), "bitlife", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert results.attempted > 25 and results.failed == 0


@pytest.mark.parametrize(
    "page", ["README.md", "crates/python/README.md", "docs/python.md", "docs/objects.md"]
)
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    text = (Path(__file__).parents[3] / page).read_text()
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    exec("\n".join(examples), {})
    assert (tmp_path / "study.png").exists() == (page == "docs/python.md")
