// For the lab, which has a relay of its own. It prints how its packets travel once it has met the other.
// Usage: online host RELAY FOLDER, which first prints its invite, or: online join INVITE
#include "check.h"

int main(int argc, char **argv) {
    TidehostClient client;
    if (argc == 4) {
        const char *const relay = argv[2], *invite = NULL;
        options = (TidehostHostOptions){.data_dir = argv[3]};
        TidehostHost host = start();
        GIVES(OK, tidehost_host_go_online(host, &relay, 1));
        client = join(host, "Owner", true);
        GIVES(OK, tidehost_host_invite(host, &invite));
        puts(invite);
        fflush(stdout);
    } else {
        CHECK(argc == 3);
        TidehostSecret secret;
        GIVES(OK, tidehost_new_secret(&secret));
        GIVES(OK, tidehost_join(argv[2], "Friend", &secret, &client));
    }
    UNTIL(client, frame.ally_count == 1);
    bool is_relayed = false;
    GIVES(OK, tidehost_is_relayed(client, &is_relayed));
    puts(is_relayed ? "relayed" : "direct");
    // The friend stays long enough to be seen, and the host until the friend has gone.
    const double met = frame.now;
    UNTIL(client, argc == 4 ? frame.ally_count == 0 : frame.now > met + 1);
    GIVES(OK, tidehost_shutdown());
    return 0;
}
