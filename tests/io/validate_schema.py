"""Checks documents against a schema of data/schemas.

Usage: validate_schema.py SCHEMA < DOCUMENTS

DOCUMENTS is a JSON list. It prints a list with each document's first fault, or "" for one that is valid.
"""

import json
import sys
from pathlib import Path
from typing import Any

import jsonschema


def load_schema(path: Path) -> Any:
    """Puts the other schemas that it names inside it, since the library's ways to look them up differ by release."""
    schema = json.loads(path.read_text(encoding="utf-8"))
    jsonschema.validators.validator_for(schema).check_schema(schema)

    def bundled(file: Path) -> Any:
        def relink(rule: dict[str, Any]) -> dict[str, Any]:
            if isinstance(rule.get("$ref"), str):
                name, _, pointer = rule["$ref"].partition("#")
                rule["$ref"] = f"#/definitions/{name or file.name}{pointer}"
            return rule

        content = json.loads(file.read_text(encoding="utf-8"), object_hook=relink)
        content.pop("$id", None)
        return content

    files = {file.name: bundled(file) for file in path.parent.glob("*.schema.json")}
    return {"$schema": schema["$schema"], "definitions": files, "$ref": f"#/definitions/{path.name}"}


def main() -> None:
    schema = load_schema(Path(sys.argv[1]))
    validator = jsonschema.validators.validator_for(schema)(schema)
    faults = (next(validator.iter_errors(document), None) for document in json.load(sys.stdin.buffer))
    json.dump([f"{list(fault.path)}: {fault.message[:200]}" if fault else "" for fault in faults], sys.stdout)


if __name__ == "__main__":
    main()
