"""A wheel holds the whole product and nothing else."""

import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parents[1]


def test_the_wheel_has_every_source_and_data_file(tmp_path):
    stale = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__", "*venv*")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=stale)
    layers = [p for p in source.iterdir() if (p / "__init__.py").exists()]
    files = [
        *source.glob("*.py*"),
        source / "py.typed",
        *(f for p in layers for f in p.rglob("*.*")),
    ]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    shipped = {name for name in ZipFile(wheel).namelist() if ".dist-info" not in name}
    assert shipped == {f"dagproof/{file.relative_to(source).as_posix()}" for file in files}
