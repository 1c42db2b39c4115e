// Hosts the scripted example game and plays it to the end: the forge, the guards, the waves, the
// king, and the turn-based encounter in the vault. Usage: barrow config/examples/barrow/game.toml FOLDER
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "tidehost.h"

static TidehostHost host;
static TidehostClient client;
static TidehostFrame frame;

// NOT_NOW is part of play, as when the last swing is not over.
static void must(TidehostResult result) {
    if (result == TIDEHOST_RESULT_OK || result == TIDEHOST_RESULT_NOT_NOW) return;
    fprintf(stderr, "%s\n", tidehost_last_error());
    exit(1);
}

static TidehostVec2 centre(TidehostRect area) {
    return (TidehostVec2){(area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2};
}

static TidehostVec2 toward(TidehostVec2 pos) { return (TidehostVec2){pos.x - frame.me.pos.x, pos.y - frame.me.pos.y}; }

static float distance_squared(TidehostVec2 pos) {
    TidehostVec2 way = toward(pos);
    return way.x * way.x + way.y * way.y;
}

// A real game makes actors, plays sounds and fills its HUD here.
static void show(void) {
    for (uint32_t at = 0; at < frame.appeared_count; at++) {
        const TidehostBody *body = &frame.appeared[at];
        if (*body->kind) printf("appeared: %s at (%.1f, %.1f)\n", body->kind, body->pos.x, body->pos.y);
    }
    for (uint32_t at = 0; at < frame.property_change_count; at++) {
        const TidehostPropertyChange *change = &frame.property_changes[at];
        if (change->value.kind == TIDEHOST_VALUE_KIND_TEXT) printf("%s: %s\n", change->key, change->value.text);
    }
    for (uint32_t at = 0; at < frame.message_count; at++) {
        printf("%s: %s\n", frame.messages[at].name, frame.messages[at].value.text);
    }
    for (uint32_t at = 0; at < frame.event_count; at++) {
        const TidehostEvent *event = &frame.events[at];
        if (event->kind == TIDEHOST_EVENT_KIND_DOOR_OPENED) printf("door: %u opens\n", event->door);
        if (event->kind == TIDEHOST_EVENT_KIND_HAZARD) printf("hazard: falls in %.1f s\n", event->due - frame.now);
        for (uint32_t index = 0; event->kind == TIDEHOST_EVENT_KIND_TELEGRAPH && index < frame.enemy_count; index++) {
            const TidehostEnemy *enemy = &frame.enemies[index];
            const TidehostKind *kind = &frame.rules->kinds[enemy->kind];
            if (enemy->id != event->enemy || enemy->hp == TIDEHOST_NONE || enemy->attack >= kind->attack_count) continue;
            printf("boss: %s, at %u of %u HP, begins %s\n", kind->name, enemy->hp, kind->max_hp, kind->attacks[enemy->attack].name);
        }
    }
    for (uint32_t at = 0; at < frame.beat_count; at++) {
        const TidehostBeat *beat = &frame.beats[at];
        if (beat->who == frame.me.id && beat->damage > 0) printf("blow: %u in round %u\n", beat->damage, beat->round);
    }
}

static void next_frame(void) {
    thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    must(tidehost_poll(client, &frame));
    if (frame.state == TIDEHOST_STATE_ENDED) {
        fprintf(stderr, "%s\n", frame.reason);
        exit(1);
    }
    show();
}

static void visit_the_forge(void) {
    TidehostValue skins = tidehost_get(tidehost_get(frame.rules->meta, "game"), "skins");
    if (skins.item_count > 0) must(tidehost_send(client, "skin", &skins.items[0]));
    for (uint32_t at = 0; at < frame.object_count; at++) {
        if (strcmp(frame.objects[at].kind, "forge") == 0) must(tidehost_walk_to(client, frame.objects[at].pos));
    }
    while (frame.nearest_usable == TIDEHOST_NONE) next_frame();
    must(tidehost_interact(client, frame.nearest_usable));
    while (frame.message_count == 0) next_frame();
}

// The rooms lie in a row from west to east, so the way leads through the nearest door in between.
static void walk_to(TidehostVec2 goal) {
    for (uint32_t at = 0; at < frame.door_count; at++) {
        TidehostVec2 door = centre(frame.doors[at].area);
        if (frame.doors[at].land == frame.me.land && toward(door).x * (goal.x - door.x) > 0 && distance_squared(door) > 1) goal = door;
    }
    must(tidehost_walk_to(client, goal));
}

static void walk_on(void) {
    const TidehostLand *land = &frame.rules->lands[frame.me.land];
    for (uint32_t at = 0; at < land->gate_count; at++) {
        const char *to = frame.rules->lands[land->gates[at].to].name;
        if (strcmp(to, "barrow") == 0 || strcmp(to, "vault") == 0) walk_to(centre(land->gates[at].area));
    }
}

static void fight(void) {
    const TidehostEnemy *nearest = NULL;
    for (uint32_t at = 0; frame.me.land != 0 && at < frame.enemy_count; at++) {
        const TidehostEnemy *enemy = &frame.enemies[at];
        if (enemy->phase == TIDEHOST_ENEMY_PHASE_DEAD) continue;
        if (!nearest || distance_squared(enemy->pos) < distance_squared(nearest->pos)) nearest = enemy;
    }
    if (!nearest) {
        walk_on();
        return;
    }
    walk_to(distance_squared(nearest->pos) > 1.5f ? nearest->pos : frame.me.pos);
    TidehostSwing swing;
    if (distance_squared(nearest->pos) < 4) must(tidehost_strike(client, toward(nearest->pos), &swing));
}

// It attacks a foe in its zone, or else moves on.
static void take_a_turn(const TidehostEncounter *encounter) {
    static uint32_t declared_for;
    const TidehostCombatant *me = encounter->combatants, *end = me + encounter->combatant_count;
    while (me < end && me->id != frame.me.id) me++;
    if (me == end || encounter->round == declared_for) return;
    TidehostTactic tactic = {TIDEHOST_TACTIC_KIND_DISENGAGE, encounter->zones[me->zone].links[0]};
    for (const TidehostCombatant *foe = encounter->combatants; foe < end; foe++) {
        if (foe->is_foe && foe->hp > 0 && foe->zone == me->zone) tactic = (TidehostTactic){TIDEHOST_TACTIC_KIND_ATTACK, foe->id};
    }
    if (tidehost_declare(client, tactic) == TIDEHOST_RESULT_OK) declared_for = encounter->round;
}

// This player never dodges. The game that hosts can give any order, so it heals itself instead.
static void heal(void) {
    const TidehostValue fields[] = {tidehost_number("player", frame.me.id), tidehost_number("hp", frame.rules->player.max_hp)};
    if (frame.me.hp < frame.rules->player.max_hp * 3 / 4) must(tidehost_host_order(host, "heal", fields, 2, NULL));
}

int main(int argc, char **argv) {
    if (argc != 3 || tidehost_abi_version() != TIDEHOST_ABI_VERSION) {
        fprintf(stderr, "%s\n", argc != 3 ? "usage: barrow CONFIG FOLDER" : "the library is of another release");
        return 2;
    }
    const char *invite = NULL;
    TidehostSecret secret;
    must(tidehost_host_start(&(TidehostHostOptions){.data_dir = argv[2], .config = argv[1], .bind = "127.0.0.1:0"}, &host));
    must(tidehost_load_secret(argv[2], &secret));
    must(tidehost_host_local_invite(host, &invite));
    must(tidehost_join_with(invite, "C", &secret, &(TidehostJoinOptions){.game = "barrow", .game_version = "1"}, &client));
    while (frame.state != TIDEHOST_STATE_PLAYING) next_frame();

    visit_the_forge();
    for (; !frame.encounter || frame.encounter->phase != TIDEHOST_ENCOUNTER_PHASE_WON; next_frame()) {
        heal();
        if (frame.encounter) {
            take_a_turn(frame.encounter);
        } else {
            fight();
        }
    }
    TidehostValue wins;
    must(tidehost_property(client, TIDEHOST_HOLDER_SESSION, TIDEHOST_NONE, "wins", &wins));
    printf("finished: %.0f win, and the encounter, in %.0f s\n", wins.number, frame.now);
    must(tidehost_shutdown());
    return wins.number > 0 ? 0 : 1;
}
