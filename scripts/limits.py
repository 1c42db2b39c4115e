#!/usr/bin/env python3
"""Prints docs/limits.md from the constants and comments of each limits.rs."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOST_FOLDERS = ("net", "session", "auth", "storage", "admin", "services")
MODULES = {
    "tidehost_protocol": "protocol/src",
    "tidehost_sim": "sim/src",
    "tidehost_config": "config/src",
    **{f"tidehost_host::{name}": f"server/host/src/{name}" for name in HOST_FOLDERS},
    "tidehost_script": "server/script/src",
    "tidehost_tools": "server/tools/src",
}
TICKS_PER_S = 100
ITEM = re.compile(
    r"^// (?P<heading>.+)|(?P<comment>(?:^/// .+\n)+)"
    r"pub const (?P<name>\w+): (?P<type>\w+) =(?P<value>[^;]+);",
    re.MULTILINE,
)
INTRODUCTION = """# Limits

Past a limit, Tidehost refuses at once and names the cause, unless the row says otherwise. Each is a
constant in the `limits` module of the code that enforces it, from which `scripts/limits.py` makes
this page."""


def in_largest_unit(value: float, units: dict[str, float]) -> str:
    whole = [unit for unit, size in units.items() if round(value * 1e3) % (size * 1e3) == 0]
    return f"{value / units[whole[-1]]:,.0f} {whole[-1]}"


def shown(name: str, rust_type: str, value: float) -> str:
    if rust_type in ("Duration", "Tick"):
        seconds = value / TICKS_PER_S if rust_type == "Tick" else value
        return in_largest_unit(seconds, {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "days": 86400})
    if name.endswith("_BYTES"):
        return in_largest_unit(value, {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30})
    return f"{value:,}".removesuffix(".0")


def evaluate(name: str, expressions: dict[str, str]) -> float:
    """Less its casts and constructors, each constant is arithmetic that Python reads too."""
    text = re.sub(r" as \w+|Duration::from_secs", "", expressions[name].strip())
    text = text.replace("Duration::from_millis", "0.001 * ")
    used = {other: evaluate(other, expressions) for other in re.findall(r"\b[A-Z]\w+", text)}
    value: float = eval(text, {"__builtins__": {}}, used)
    return value


def main() -> None:
    items = [
        (module, item)
        for module, folder in MODULES.items()
        for item in ITEM.finditer((ROOT / folder / "limits.rs").read_text(encoding="utf-8"))
    ]
    expressions = {"TICKS_PER_S": str(TICKS_PER_S)} | {it["name"]: it["value"] for _, it in items}
    print(INTRODUCTION)
    for module, item in items:
        if item["heading"]:
            print(f"\n## {item['heading']}\n\n| limit | on | in `{module}::limits` |")
            print("|---:|---|---|")
            continue
        value = shown(item["name"], item["type"], evaluate(item["name"], expressions))
        comment = " ".join(item["comment"].replace("///", "").split())
        print(f"| {value} | {comment} | `{item['name']}` |")


if __name__ == "__main__":
    main()
