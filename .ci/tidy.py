#!/usr/bin/env python3
"""Runs clang-tidy on every source of a finished build, or on the folders named.

Nearly all of clang-tidy's time goes into the library headers, so the sources of one folder are checked as one
translation unit, as the unity build compiles them. A unit that passed is remembered by the content of everything that
it includes.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "inferplan" / "tidy"
GCC_ONLY = {"-fno-semantic-interposition", "-Wno-restrict", "-Wno-subobject-linkage", "-Werror"}


@dataclass(frozen=True)
class Unit:
    folder: str
    compiler: str
    flags: tuple[str, ...]


def sources_in(compiled: Path) -> list[Path]:
    """Returns the project's sources in a compiled file: those that a unity file includes, or else the file itself."""
    is_unity = compiled.parent.name == "Unity"
    names = re.findall(r'#include "(.+)"', compiled.read_text()) if is_unity else [str(compiled)]
    return [path for path in (Path(name).resolve() for name in names) if not path.is_relative_to(BUILD)]


def read_units(folders: list[str]) -> dict[Unit, list[Path]]:
    units: dict[Unit, list[Path]] = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = tuple(word for word in words[1:words.index("-o")] if word not in GCC_ONLY)
        for source in sources_in(Path(entry["file"])):
            folder = source.parent.relative_to(ROOT)
            if not folders or any(folder.is_relative_to(wanted) for wanted in folders):
                units[Unit(str(folder), words[0], flags)].append(source)
    return units


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def fingerprint(unit: Unit, combined: Path, settings: str) -> str:
    rule = subprocess.check_output([unit.compiler, *unit.flags, "-M", str(combined)], text=True)
    included = shlex.split(rule.replace("\\\n", " "))[1:]
    return digest(settings, *unit.flags, *(Path(name).read_text(errors="replace") for name in included))


def check(unit: Unit, sources: list[Path], settings: str) -> bool:
    combined = BUILD / "tidy" / f"{digest(unit.folder, *unit.flags)[:16]}.cpp"
    includes = [f'#include "{path}" // NOLINT(bugprone-suspicious-include)\n' for path in sorted(sources)]
    combined.write_text("".join(includes))
    mark = PASSED / fingerprint(unit, combined, settings)
    if mark.exists():
        return True
    command = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", f"--header-filter=^{ROOT}/(src|tests)/"]
    result = subprocess.run([*command, str(combined), "--", *unit.flags], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(f"clang-tidy: {unit.folder} FAILED\n{result.stdout}{result.stderr}", flush=True)
        return False
    print(f"clang-tidy: {unit.folder} is clean", flush=True)
    mark.touch()
    return True


def main() -> int:
    units = read_units(sys.argv[1:])
    if not units:
        print("clang-tidy: no sources to check", file=sys.stderr)
        return 1
    PASSED.mkdir(parents=True, exist_ok=True)
    (BUILD / "tidy").mkdir(exist_ok=True)
    settings = subprocess.check_output([TIDY, "--version"], text=True) + (ROOT / ".clang-tidy").read_text()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(unit, units[unit], settings), units))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
