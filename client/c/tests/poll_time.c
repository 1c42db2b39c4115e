// Times a poll at 60 frames a second, on the land behind the first gate. Usage: poll_time INVITE
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

#include "tidehost.h"

enum { FRAMES = 300 };

static double microseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec % 86400) * 1e6 + (double)now.tv_nsec / 1e3;
}

static int rising(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

int main(int argc, char **argv) {
    TidehostSecret secret;
    TidehostClient client;
    if (argc != 2 || tidehost_new_secret(&secret) || tidehost_join(argv[1], "C", &secret, &client)) return 2;

    double times[FRAMES];
    TidehostFrame frame;
    for (int count = 0; count < FRAMES; thrd_sleep(&(struct timespec){.tv_nsec = 16666667}, NULL)) {
        double start = microseconds();
        if (tidehost_poll(client, &frame) || frame.state == TIDEHOST_STATE_ENDED) return 1;
        times[count] = microseconds() - start;
        if (frame.me.land > 0) {
            count++;
        } else {
            tidehost_walk(client, (TidehostVec2){1, 0});
        }
    }
    qsort(times, FRAMES, sizeof *times, rising);
    printf("| %u | %u | %u | C | %.0f | %.0f | |\n", frame.ally_count + 1,
           frame.enemy_count, frame.object_count, times[FRAMES / 2], times[FRAMES * 99 / 100]);
    return (int)tidehost_leave(client);
}
