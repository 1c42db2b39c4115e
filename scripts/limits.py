#!/usr/bin/env python3
"""Prints docs/limits.md from the constants and comments of protocol/src/limits.rs."""

import re
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "protocol" / "src" / "limits.rs"
TICKS_PER_S = 100
ITEM = re.compile(
    r"^// (?P<heading>.+)|(?P<comment>(?:^/// .+\n)+)"
    r"pub const (?P<name>\w+): (?P<type>\w+) =(?P<value>[^;]+);",
    re.MULTILINE,
)
INTRODUCTION = """# Limits

Past a limit, Tidehost refuses at once and names the cause, unless the row says otherwise. Each is a
constant of `tidehost_protocol::limits`, from which `scripts/limits.py` makes this page."""


def in_largest_unit(value: float, units: dict[str, float]) -> str:
    whole = [unit for unit, size in units.items() if round(value / size, 6).is_integer()]
    return f"{value / units[whole[-1]]:,.0f} {whole[-1]}"


def shown(name: str, rust_type: str, value: float) -> str:
    if rust_type in ("Duration", "Tick"):
        seconds = value / TICKS_PER_S if rust_type == "Tick" else value
        return in_largest_unit(seconds, {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "days": 86400})
    if name.endswith("_BYTES"):
        return in_largest_unit(value, {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30})
    return f"{value:,}".removesuffix(".0")


def main() -> None:
    values: dict[str, float] = {"TICKS_PER_S": TICKS_PER_S}
    print(INTRODUCTION)
    for item in ITEM.finditer(SOURCE.read_text(encoding="utf-8")):
        if item["heading"]:
            print(f"\n## {item['heading']}\n\n| limit | on | constant |\n|---:|---|---|")
            continue
        # Less its casts and constructors, each value is arithmetic that Python reads too.
        arithmetic = re.sub(r" as \w+|Duration::from_secs", "", item["value"].strip())
        arithmetic = arithmetic.replace("Duration::from_millis", "0.001 * ")
        value = values[item["name"]] = eval(arithmetic, {"__builtins__": {}}, values)
        comment = " ".join(item["comment"].replace("///", "").split())
        print(f"| {shown(item['name'], item['type'], value)} | {comment} | `{item['name']}` |")


if __name__ == "__main__":
    main()
