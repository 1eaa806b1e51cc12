"""Checks that the schema accepts the repository's content, and refuses some typical slips."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

NOT_CONTENT = {"Cargo.toml", "rustfmt.toml", "clippy.toml", "deny.toml", "config.toml", ".taplo.toml"}
KNOWN_NAMESPACES = ("shooter.", "prowess.")
# Tests register tables of their own under this name.
FOREIGN_TABLE = "game"
RULE_KEYS = {"checks", "custom_costs", "hooks", "execution"}

SLIPS = [
    "efects.Burn = {}",
    "effects.Burn.duraton = 3",
    "effects.Burn.execute_on_apply = 'no'",
    "effects.Burn.modifiers = [{ attribute = 'Health', value = 1, op = 'plus' }]",
    "effects.Burn.stacking = { by = 'target', limit = 'many' }",
    "abilities.Cast.steps = [{ do = 'comit' }]",
    "abilities.Cast.steps = [{ do = 'wait', effect = 'Burn' }]",
    "abilities.Cast.steps = [{ do = 'race', branches = [[{ do = 'cue', tag = 1 }]] }]",
    "abilities.Cast.steps = [{ do = 'shooter.force', kind = 'gentle' }]",
    "abilities.Cast.checks = ['shooter.can_fly']",
    "curves.Hero.Health.keys = [[1, 2, 3]]",
    "scenario.timeline = [{ at = 0, do = 'expect', attribute = 'Health', equal = 1 }]",
    "shooter.items.Gun.ranged.damge = 1",
]


def is_foreign(rule):
    name = rule.get("do", rule.get("use")) if isinstance(rule, dict) else rule
    return isinstance(name, str) and "." in name and not name.startswith(KNOWN_NAMESPACES)


def without_foreign_rules(value, key=None):
    """Drops the uses of rules that a test or an example registers, which this command cannot know."""

    def is_kept(item, key):
        return not ((key in RULE_KEYS or isinstance(item, dict)) and is_foreign(item))

    if isinstance(value, list):
        return [without_foreign_rules(item) for item in value if is_kept(item, key)]
    if isinstance(value, dict):
        return {key: without_foreign_rules(item, key) for key, item in value.items() if is_kept(item, key)}
    return value


def documents():
    listing = subprocess.check_output(["git", "ls-files", "-z", "*.toml", "*.md"], text=True)
    for path in map(Path, filter(None, listing.split("\0"))):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".md":
            for block in re.finditer(r"^```toml\n(.*?)^```", text, re.M | re.S):
                yield f"{path}:{text.count(chr(10), 0, block.start()) + 1}", block[1]
        elif path.name not in NOT_CONTENT:
            yield str(path), text


def main():
    schema = json.loads(subprocess.check_output([sys.argv[1], "schema"]))
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    content = dict(documents())
    failures = [f"accepted: {slip}" for slip in SLIPS if validator.is_valid(tomllib.loads(slip))]
    for place, text in content.items():
        tables = {key: table for key, table in tomllib.loads(text).items() if key != FOREIGN_TABLE}
        for error in validator.iter_errors(without_foreign_rules(tables)):
            cause = best_match([error])
            failures.append(f"{place}: {cause.json_path}: {cause.message}")
    if failures or not content:
        sys.exit("\n".join(failures) or "no content was found")
    print(f"the schema accepts {len(content)} files and blocks, and refuses {len(SLIPS)} slips")


main()
