-- What a Tidehost script can use, for luau-lsp. `tidehost init` writes this file.

export type Value = boolean | number | string
export type Position = vector | { number }
-- The corners of a rectangle: x0, y0, x1, y1.
export type Area = { number }

export type Player = {
	type: "player",
	id: number,
	key: string,
	name: string,
	land: string,
	pos: vector,
	hp: number,
	max_hp: number,
	is_present: boolean,
	is_downed: boolean,
	weapon: string,
	armor: string,
	materials: { [string]: number },
}

export type Enemy = {
	type: "enemy",
	id: number,
	kind: string,
	land: string,
	pos: vector,
	hp: number,
	max_hp: number,
	target: number?,
}

export type Object = {
	type: "object",
	id: number,
	kind: string,
	land: string,
	pos: vector,
	radius: number,
	label: string,
	usable: boolean,
}

export type Session = { type: "session" }
export type Holder = Session | Player | Enemy | Object
export type Camp = { name: string?, land: string, pos: vector }
export type Region = { name: string, land: string }
export type Land = { name: string, size: vector, spawn: vector, is_docked: boolean, shut: { [string]: boolean } }
export type Filter = { land: string?, kind: string?, near: vector?, within: number? }

export type Rules = {
	weapons: { [string]: { damage: number } },
	armor: { [string]: { damage_reduction: number } },
	enemies: { [string]: { hp: number, radius: number } },
	materials: { string },
	lands: { string },
}

export type Hazard = {
	land: string,
	pos: Position,
	damage: number,
	telegraph_ms: number?,
	radius: number,
	length: number?,
	arc_deg: number?,
	aim_deg: number?,
}

export type Trade = { spend: { [string]: number }?, grant: { [string]: number }?, give: (string | { string })? }

export type Map = {
	size: Position,
	spawn: Position?,
	walls: { Area }?,
	water: { Area }?,
	shore: any,
	gates: { any }?,
	camps: { any }?,
	nodes: { any }?,
	doors: { any }?,
	regions: { any }?,
	objects: { any }?,
}

type On =
	((event: "start" | "reload", handler: () -> ()) -> ())
	& ((event: "join" | "leave" | "downed" | "died", handler: (player: Player) -> ()) -> ())
	& ((event: "enemy_hit", handler: (enemy: Enemy, by: Player, damage: number) -> ()) -> ())
	& ((event: "enemy_staggered" | "enemy_died", handler: (enemy: Enemy) -> ()) -> ())
	& ((event: "player_hit", handler: (player: Player, by: Enemy?, damage: number) -> ()) -> ())
	& ((event: "revived", handler: (player: Player, by: Player) -> ()) -> ())
	& ((event: "harvest", handler: (player: Player, material: string, amount: number) -> ()) -> ())
	& ((event: "crossing", handler: (player: Player, land: string) -> ()) -> ())
	& ((event: "docked" | "closed", handler: (land: string) -> ()) -> ())
	& ((event: "closing", handler: (land: string, in_ms: number) -> ()) -> ())
	& ((event: "camp_cleared", handler: (camp: Camp) -> ()) -> ())
	& ((event: "enter", handler: (player: Player, region: Region) -> ()) -> ())
	& ((event: "touch" | "interact", handler: (player: Player, object: Object) -> ()) -> ())
	& ((event: "enemy_hit", filter: { [string]: string }, handler: (enemy: Enemy, by: Player, damage: number) -> ()) -> ())
	& ((event: "enemy_staggered" | "enemy_died", filter: { kind: string? }, handler: (enemy: Enemy) -> ()) -> ())
	& ((event: "touch" | "interact", filter: { kind: string? }, handler: (player: Player, object: Object) -> ()) -> ())
	& ((event: "message", handler: (player: Player, name: string, value: Value?) -> ()) -> ())

declare game: {
	session: Session,
	meta: {
		game: any,
		enemies: { [string]: any },
		weapons: { [string]: any },
		armor: { [string]: any },
		lands: { [string]: any },
	},

	on: On,
	after: (ms: number, run: () -> ()) -> number,
	every: (ms: number, run: () -> ()) -> number,
	cancel: (timer: number?) -> (),
	time: () -> number,
	random: (seed: number) -> (low: number?, high: number?) -> number,

	get: (holder: Holder, key: string) -> any,
	rules: () -> Rules,
	land: (name: string) -> Land,
	player: (id: number) -> Player?,
	enemy: (id: number) -> Enemy?,
	object: (id: number) -> Object?,
	players: (filter: Filter?) -> { Player },
	enemies: (filter: Filter?) -> { Enemy },
	objects: (filter: Filter?) -> { Object },

	spawn: (kind: string, keys: { land: string, pos: Position }) -> (Enemy?, string?),
	add_object: (
		kind: string,
		keys: { land: string, pos: Position, radius: number?, label: string?, usable: boolean? }
	) -> (Object?, string?),
	remove: (thing: Enemy | Object) -> (boolean, string?),
	transform: (enemy: Enemy, keys: { kind: string }) -> (boolean, string?),
	slow: (enemy: Enemy, keys: { factor: number, ms: number }) -> (boolean, string?),
	heal: (player: Player, keys: { hp: number }) -> (boolean, string?),
	place: (player: Player, keys: { land: string, pos: Position }) -> (boolean, string?),
	trade: (player: Player, keys: Trade) -> (boolean, string?),
	hazard: (keys: Hazard) -> (boolean, string?),
	open_door: (door: string, keys: { land: string? }?) -> (boolean, string?),
	shut_door: (door: string, keys: { land: string? }?) -> (boolean, string?),
	set_map: (land: string, map: Map) -> (boolean, string?),
	dock: (land: string) -> (boolean, string?),
	close: (land: string) -> (boolean, string?),
	set: (holder: Holder, key: string, value: Value?, keys: { private: boolean?, saved: boolean? }?) -> (boolean, string?),
	send: (to: Player | Session, name: string, value: Value?) -> (boolean, string?),
	tell: (to: Player | Session, text: string) -> (boolean, string?),
}
