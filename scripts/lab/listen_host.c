// A Windows game that hosts through tidehost_c.dll, joins its own host, and prints the invite.
// It ends with 0 once it has seen a friend come in. Usage: listen_host FOLDER
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "tidehost.h"

static void must(TidehostResult result) {
    if (result == TIDEHOST_RESULT_OK) return;
    fprintf(stderr, "%s\n", tidehost_last_error());
    exit(1);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    TidehostHost host;
    TidehostClient client;
    TidehostSecret secret;
    const char *invite;
    must(tidehost_host_start(&(TidehostHostOptions){.data_dir = argv[1]}, &host));
    must(tidehost_load_secret(argv[1], &secret));
    must(tidehost_host_local_invite(host, &invite));
    must(tidehost_join(invite, "Owner", &secret, &client));
    must(tidehost_host_invite(host, &invite));
    puts(invite);
    fflush(stdout);

    TidehostFrame frame;
    do {
        Sleep(16);
        must(tidehost_poll(client, &frame));
        if (frame.state == TIDEHOST_STATE_ENDED) return 1;
    } while (frame.state != TIDEHOST_STATE_PLAYING || frame.ally_count == 0);
    must(tidehost_leave(client));
    must(tidehost_host_stop(host));
    return 0;
}
