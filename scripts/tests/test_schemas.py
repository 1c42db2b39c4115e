"""Holds the shipped JSON Schemas to a real validator, and to every TOML file in the repository."""

import json
import subprocess
import tomllib
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
CONFIG, SCENARIO = (
    Draft7Validator(json.loads((ROOT / f"config/schemas/{name}.json").read_text()))
    for name in ("config", "scenario")
)
OF_OTHER_TOOLS = {"Cargo", "cbindgen", "clippy", "config", "ruff", "rustfmt", "selene", "stylua"}


def faults(validator, text):
    errors = validator.iter_errors(tomllib.loads(text))
    return [f"{error.json_path}: {error.message}" for error in errors]


class Schemas(unittest.TestCase):
    def test_they_are_schemas(self):
        for validator in (CONFIG, SCENARIO):
            Draft7Validator.check_schema(validator.schema)

    def test_every_config_and_scenario_is_valid(self):
        listed = subprocess.check_output(["git", "ls-files", "*.toml"], cwd=ROOT, text=True)
        paths = [ROOT / line for line in listed.splitlines()]
        paths = [path for path in paths if path.stem not in OF_OTHER_TOOLS]
        self.assertGreater(len(paths), 100)
        for path in paths:
            text = path.read_text()
            validator = SCENARIO if "expect" in tomllib.loads(text) else CONFIG
            with self.subTest(path=path):
                self.assertEqual(faults(validator, text), [])

    def test_mistakes_are_found(self):
        for validator, text in [
            (CONFIG, "dash.sped = 30"),
            (CONFIG, "dash.speed = 'fast'"),
            (CONFIG, "weapons.axe.shape = 'cone'"),
            (CONFIG, "enemies.ogre.attacks = [{ telegraph_ms = 399 }]"),
            (CONFIG, "lands.isle.camps = [{ kinds = 'rusher' }]"),
            (CONFIG, "lands.isle.zones = [{ nam = 'hall' }]"),
            (SCENARIO, "config.dash.sped = 30"),
            (SCENARIO, "player = [{ script = [{ strik = [1, 0] }] }]"),
            (SCENARIO, "expect = [{ event = 'exploded' }]"),
            (SCENARIO, "orders = [{ order = 'explode' }]"),
            (SCENARIO, "orders = [{ order = 'hazard', telegraph_ms = 399 }]"),
        ]:
            with self.subTest(text=text):
                self.assertEqual(len(faults(validator, text)), 1)
