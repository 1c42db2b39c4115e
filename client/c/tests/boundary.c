// The library as a game uses and misuses it. Usage: boundary CONFIG FOLDER. It needs Linux's /proc.
// It is written against the header of ABI 1, and stays so, to show that such programs still work.
#include <dirent.h>
#include <math.h>

#include "check.h"

static const TidehostVec2 EAST = {1, 0};

static int entries(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) abort();
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static void bad_arguments_get_errors(void) {
    TidehostHost host = start(), second;
    TidehostClient client = join(host, "Ana", false), other;
    TidehostSecret secret = {{0}};
    const char *text = NULL;
    GIVES(OK, tidehost_host_invite(host, &text));
    GIVES(INVALID, tidehost_join(NULL, "Bo", &secret, &other));
    CHECK(other.id == 0 && strcmp(tidehost_last_error(), "`invite` is null") == 0);
    GIVES(INVALID, tidehost_join("tidehost://", "Bo", &secret, &other));
    GIVES(INVALID, tidehost_join(text, "\xff", &secret, &other));
    GIVES(INVALID, tidehost_join(text, "a\nb", &secret, &other));
    GIVES(INVALID, tidehost_join(text, "Bo", NULL, &other));
    GIVES(INVALID, tidehost_join(text, "Bo", &secret, NULL));
    GIVES(INVALID, tidehost_new_secret(NULL));
    GIVES(INVALID, tidehost_load_secret(NULL, &secret));
    GIVES(FAILED, tidehost_load_secret(options.config, &secret));
    GIVES(INVALID, tidehost_poll(client, NULL));
    GIVES(INVALID, tidehost_strike(client, EAST, NULL));
    GIVES(INVALID, tidehost_walk(client, (TidehostVec2){NAN, 0}));
    GIVES(INVALID, tidehost_dash(client, (TidehostVec2){0, INFINITY}));
    GIVES(INVALID, tidehost_relay(client, NULL, 1));
    GIVES(INVALID, tidehost_relay(client, secret.bytes, UINT32_MAX));
    GIVES(UNKNOWN, tidehost_player_name(client, 99, &text));
    GIVES(INVALID, tidehost_host_start(NULL, &second));
    GIVES(FAILED, tidehost_host_start(&options, &second));
    CHECK(strstr(tidehost_last_error(), "already in use") != NULL);
    GIVES(INVALID, tidehost_host_grant(host, frame.me.id, NULL, 1));
    GIVES(INVALID, tidehost_host_grant(host, frame.me.id, &(TidehostAmount){NULL, 1}, 1));
    GIVES(UNKNOWN, tidehost_host_kick(host, 99));
    GIVES(UNKNOWN, tidehost_host_dock(host, "moon"));
    GIVES(INVALID, tidehost_host_command(host, "fly", &text));

    GIVES(STALE_HANDLE, tidehost_poll((TidehostClient){host.id}, &frame));
    GIVES(OK, tidehost_leave(client));
    GIVES(STALE_HANDLE, tidehost_leave(client));
    GIVES(STALE_HANDLE, tidehost_walk(client, EAST));
    GIVES(OK, tidehost_host_command(host, "stop", &text));
    GIVES(OK, tidehost_host_stop(host));
    GIVES(STALE_HANDLE, tidehost_host_reload(host));
}

static bool wears(const char *armor) { return strcmp(frame.rules->armor[frame.me.armor], armor) == 0; }

static void what_is_harvested_and_crafted_outlasts_the_host(void) {
    TidehostHost host = start();
    TidehostClient namesake = join(host, "Ana", false), client = join(host, "Ana", true);
    const char *const gear[] = {"reinforced"};
    const TidehostAmount cost = {"iron", 1};
    GIVES(NOT_ENOUGH, tidehost_host_spend(host, frame.me.id, &cost, 1, gear, 1));

    TidehostSwing swing;
    GIVES(OK, tidehost_strike(client, (TidehostVec2){-1, 0}, &swing));
    GIVES(NOT_NOW, tidehost_strike(client, EAST, &swing));
    CHECK(frame.node_count == 1 && swing.node == frame.nodes[0].id);
    UNTIL(client, frame.event_count > 0 && frame.events[0].kind == TIDEHOST_EVENT_KIND_HARVESTED);
    CHECK(frame.events[0].swing == swing.id && frame.events[0].enemy == TIDEHOST_NONE);
    GIVES(OK, tidehost_host_spend(host, frame.me.id, &cost, 1, gear, 1));
    UNTIL(client, wears("reinforced"));

    GIVES(OK, tidehost_host_stop(host));
    UNTIL(client, frame.state == TIDEHOST_STATE_ENDED);
    CHECK(frame.close_code == 2 && strcmp(frame.reason, "the host ended the session") == 0);
    GIVES(NOT_NOW, tidehost_dash(client, EAST));
    GIVES(OK, tidehost_shutdown());
    GIVES(STALE_HANDLE, tidehost_leave(namesake));

    join(start(), "Renamed", true);
    CHECK(wears("reinforced"));
    GIVES(OK, tidehost_shutdown());
}

static int poll_until_closed(void *client) {
    TidehostFrame own;
    TidehostResult result;
    while ((result = tidehost_poll(*(const TidehostClient *)client, &own)) == TIDEHOST_RESULT_OK) pause_briefly();
    return result == TIDEHOST_RESULT_STALE_HANDLE;
}

// One client is closed while it connects, and one while another thread polls it.
static void open_and_close(void) {
    TidehostHost host = start();
    TidehostClient client = join(host, "Ana", true);
    GIVES(OK, tidehost_leave(start_joining(host, "Bo", false)));
    thrd_t poller;
    int saw_it_close = 0;
    CHECK(thrd_create(&poller, poll_until_closed, &client) == thrd_success);
    GIVES(OK, tidehost_shutdown());
    CHECK(thrd_join(poller, &saw_it_close) == thrd_success && saw_it_close);
}

static void nothing_is_left_behind(int threads) {
    // Tokio makes its pipe for signals once, which the earlier tests have had it do.
    int descriptors = entries("/proc/self/fd");
    for (int round = 0; round < 8; round++) {
        open_and_close();
        // The kernel lists a thread for a moment after it has been joined.
        for (int looks = 0; entries("/proc/self/task") != threads; looks++, pause_briefly()) CHECK(looks < 100);
        CHECK(entries("/proc/self/fd") == descriptors);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    options.config = argv[1];
    options.data_dir = argv[2];
    int threads = entries("/proc/self/task");
    CHECK(tidehost_abi_version() == TIDEHOST_ABI_VERSION);
    bad_arguments_get_errors();
    what_is_harvested_and_crafted_outlasts_the_host();
    nothing_is_left_behind(threads);
    return 0;
}
