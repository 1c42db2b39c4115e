// Joins a session, walks through a gate, and fights until it has read a telegraph and landed a hit.
#include <stdio.h>
#include <threads.h>

#include "tidehost.h"

static void steer(TidehostClient client, const TidehostFrame *frame) {
    if (frame->me.land == 0) {
        TidehostRect gate = frame->rules->lands[0].gates[0].area;
        TidehostVec2 centre = {(gate.min.x + gate.max.x) / 2, (gate.min.y + gate.max.y) / 2};
        tidehost_walk_to(client, centre);
    } else if (frame->enemy_count > 0) {
        TidehostVec2 me = frame->me.pos, enemy = frame->enemies[0].pos;
        TidehostVec2 toward = {enemy.x - me.x, enemy.y - me.y}, still = {0, 0};
        tidehost_walk(client, toward.x * toward.x + toward.y * toward.y > 1.5f ? toward : still);
        TidehostSwing swing;
        tidehost_strike(client, toward, &swing); // NOT_NOW while the last swing lasts
    }
}

int main(int argc, char **argv) {
    TidehostSecret secret;
    TidehostClient client;
    if (argc != 3 || tidehost_load_secret(argv[2], &secret) != TIDEHOST_RESULT_OK ||
        tidehost_join(argv[1], "C", &secret, &client) != TIDEHOST_RESULT_OK) {
        fprintf(stderr, "%s\n", argc != 3 ? "usage: first_hit INVITE FOLDER" : tidehost_last_error());
        return 2;
    }

    bool has_hit = false, was_warned = false;
    TidehostFrame frame;
    while (!(has_hit && was_warned) && tidehost_poll(client, &frame) == TIDEHOST_RESULT_OK) {
        if (frame.state == TIDEHOST_STATE_ENDED) {
            fprintf(stderr, "%s\n", frame.reason);
            break;
        }
        for (uint32_t at = 0; at < frame.event_count; at++) {
            const TidehostEvent *event = &frame.events[at];
            if (event->kind == TIDEHOST_EVENT_KIND_TELEGRAPH) {
                printf("telegraph: enemy %u lands in %.2f s\n", event->enemy, event->due - frame.now);
                was_warned = true;
            } else if (event->kind == TIDEHOST_EVENT_KIND_ENEMY_HIT && event->player == frame.me.id) {
                printf("hit: enemy %u took %u\n", event->enemy, event->amount);
                has_hit = true;
            }
        }
        if (frame.state == TIDEHOST_STATE_PLAYING) steer(client, &frame);
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }
    tidehost_leave(client);
    return has_hit && was_warned ? 0 : 1;
}
