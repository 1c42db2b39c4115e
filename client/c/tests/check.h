// What the tests share: a host in this process, its clients, and checks that name their line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "tidehost.h"

#define CHECK(holds) check(holds, __LINE__, #holds)
#define GIVES(result, call) CHECK((call) == TIDEHOST_RESULT_##result)
#define UNTIL(client, holds)                                                                       \
    for (int polls = 0; poll_again(client, polls), !(holds); polls++) check(polls < 9999, __LINE__, #holds)

static TidehostHostOptions options = {.bind = "127.0.0.1:0"};
static TidehostFrame frame;

static void check(bool holds, int line, const char *what) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\nlast error: %s\n", line, what, tidehost_last_error());
    exit(1);
}

static void pause_briefly(void) { thrd_sleep(&(struct timespec){.tv_nsec = 2000000}, NULL); }

static void poll_again(TidehostClient client, int polls) {
    if (polls > 0) pause_briefly();
    GIVES(OK, tidehost_poll(client, &frame));
}

static TidehostHost start(void) {
    TidehostHost host;
    GIVES(OK, tidehost_host_start(&options, &host));
    return host;
}

static TidehostClient start_joining(TidehostHost host, const char *name, bool is_owner) {
    TidehostSecret secret;
    GIVES(OK, is_owner ? tidehost_load_secret(options.data_dir, &secret) : tidehost_new_secret(&secret));
    const char *invite = NULL;
    GIVES(OK, tidehost_host_local_invite(host, &invite));
    TidehostClient client;
    GIVES(OK, tidehost_join(invite, name, &secret, &client));
    return client;
}

static TidehostClient join(TidehostHost host, const char *name, bool is_owner) {
    TidehostClient client = start_joining(host, name, is_owner);
    UNTIL(client, frame.state == TIDEHOST_STATE_PLAYING);
    return client;
}
