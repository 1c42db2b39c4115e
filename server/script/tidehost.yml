# What selene, the linter, has to know of a script's globals.
base: luau
globals:
  game:
    any: true
  # The last of these is optional in Luau, and required in selene's copy.
  vector.create:
    args: [{ type: number }, { type: number }, { type: number, required: false }]
