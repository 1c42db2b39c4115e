// Values, orders and properties, as only C can use and misuse them. Usage: game CONFIG FOLDER
#include <math.h>

#include "check.h"

static void meta_tables_are_read_by_key(void) {
    TidehostValue ogre = tidehost_get(tidehost_get(frame.rules->meta, "enemies"), "ogre");
    TidehostValue hit = tidehost_get(tidehost_get(ogre, "sounds"), "hit");
    CHECK(hit.kind == TIDEHOST_VALUE_KIND_LIST && hit.item_count == 2 && strcmp(hit.items[1].text, "thud") == 0);
    TidehostValue missing = tidehost_get(tidehost_get(ogre, "no"), "such");
    CHECK(missing.kind == TIDEHOST_VALUE_KIND_NONE && strcmp(missing.text, "") == 0);
    CHECK(tidehost_get(ogre, NULL).kind == TIDEHOST_VALUE_KIND_NONE);
}

static void an_order_makes_an_object_with_a_property(TidehostHost host, TidehostClient client) {
    const TidehostValue pos[] = {tidehost_number(NULL, 6), tidehost_number(NULL, 5.5)};
    const TidehostValue lever[] = {tidehost_text("kind", "lever"), tidehost_text("land", "home"),
                                   tidehost_list("pos", pos, 2), tidehost_flag("usable", true)};
    uint32_t id = 0;
    GIVES(OK, tidehost_host_order(host, "add_object", lever, 4, &id));
    const TidehostValue set[] = {tidehost_number("object", id), tidehost_text("key", "tint"), tidehost_text("value", "red")};
    GIVES(OK, tidehost_host_order(host, "set", set, 3, NULL));
    UNTIL(client, frame.property_change_count == 1);
    const TidehostValue title[] = {tidehost_text("key", "title"), tidehost_text("value", "Yard")};
    GIVES(OK, tidehost_host_order(host, "set", title, 2, NULL));
    UNTIL(client, frame.property_change_count == 1);
    CHECK(frame.nearest_usable == id && frame.objects[0].pos.y == 5.5f);

    TidehostValue value, other;
    GIVES(OK, tidehost_property(client, TIDEHOST_HOLDER_WORLD_OBJECT, id, "tint", &value));
    GIVES(OK, tidehost_property(client, TIDEHOST_HOLDER_SESSION, 0, "title", &other));
    CHECK(strcmp(value.text, "red") == 0 && strcmp(other.text, "Yard") == 0);
    GIVES(OK, tidehost_interact(client, id));
    UNTIL(client, frame.gone_count == 1);
    GIVES(OK, tidehost_property(client, TIDEHOST_HOLDER_WORLD_OBJECT, id, "tint", &value));
    CHECK(value.kind == TIDEHOST_VALUE_KIND_NONE && strcmp(frame.gone[0].kind, "lever") == 0);
    GIVES(NOT_NOW, tidehost_host_order(host, "set", set, 3, NULL));
}

static void bad_arguments_get_errors(TidehostHost host, TidehostClient client) {
    TidehostValue loop[2], value = tidehost_flag("key", true);
    loop[0] = loop[1] = tidehost_list("pos", loop, 2);
    const TidehostValue twice[] = {tidehost_text("land", "isle"), tidehost_text("land", "isle")};
    const TidehostValue bad[] = {tidehost_number("hp", NAN), tidehost_text("land", NULL), tidehost_text(NULL, "isle"),
                                 tidehost_table("map", NULL, 1), loop[0]};
    for (size_t at = 0; at < sizeof bad / sizeof *bad; at++) GIVES(INVALID, tidehost_host_order(host, "dock", &bad[at], 1, NULL));
    CHECK(strcmp(tidehost_last_error(), "values are nested more than 16 deep") == 0);
    GIVES(INVALID, tidehost_host_order(host, "dock", twice, 2, NULL));
    GIVES(INVALID, tidehost_host_order(host, NULL, twice, 1, NULL));

    value.kind = (TidehostValueKind)6;
    GIVES(INVALID, tidehost_send(client, "echo", &value));
    GIVES(INVALID, tidehost_send(client, "", NULL));
    GIVES(OK, tidehost_send(client, "echo", NULL));
    GIVES(INVALID, tidehost_property(client, (TidehostHolder)4, 0, "key", &value));
    GIVES(INVALID, tidehost_property(client, TIDEHOST_HOLDER_SESSION, 0, NULL, &value));
    GIVES(INVALID, tidehost_declare(client, (TidehostTactic){(TidehostTacticKind)6, 0}));
    GIVES(INVALID, tidehost_declare(client, (TidehostTactic){TIDEHOST_TACTIC_KIND_ATTACK, TIDEHOST_FIRST_FOE + 256}));
    GIVES(INVALID, tidehost_is_relayed(client, NULL));

    const char *invite = NULL;
    TidehostClient other;
    GIVES(OK, tidehost_host_local_invite(host, &invite));
    GIVES(INVALID, tidehost_join_with(invite, "Bo", &(TidehostSecret){{0}}, &(TidehostJoinOptions){.game_version = "1"}, &other));
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    options.config = argv[1];
    options.data_dir = argv[2];
    TidehostHost host = start();
    TidehostClient client = join(host, "Ana", true);
    CHECK(frame.me.velocity.x == 0 && frame.encounter == NULL && frame.nearest_usable == TIDEHOST_NONE);
    meta_tables_are_read_by_key();
    an_order_makes_an_object_with_a_property(host, client);
    bad_arguments_get_errors(host, client);
    GIVES(OK, tidehost_shutdown());
    return 0;
}
