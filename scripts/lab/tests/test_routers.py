"""`--open-port` against miniupnpd, which runs on home a's router. The friend is in home b."""

import time
import unittest

from lab import Host, address, in_lab, run, shell, slow, wait_until
from miniupnpd import Router, mappings

PUBLIC = "11.0.0.11:7420"


def set_public_ip(ip):
    shell(
        "a-router", "ip -4 address flush wan" + (f"; ip address add {ip}/24 dev wan" if ip else "")
    )


def friend_gets(invite):
    return run("b", "doctor", invite)["verdict"]


UDP, TCP = "udp 7420 192.168.1.20:7420", "tcp 7420 192.168.1.20:7420"


class EachProtocol:
    protocol: str

    @in_lab()
    def test_a_friend_gets_in_and_the_ports_close_at_exit(self):
        Router(self.protocol)
        # Nothing listens at the proxy, and the virtual machines' network has no router.
        shell("a", "ip link add virbr0 up type veth peer vm; ip link set vm up")
        shell("a", "ip address add 192.168.0.1/24 dev virbr0")
        proxy = dict.fromkeys(["http_proxy", "HTTP_PROXY", "all_proxy"], "http://127.0.0.1:9")
        host = Host("a", "--open-port", "--guest-link", no_proxy="example.org", **proxy)
        self.assertEqual(host.ready.get("public_addr"), PUBLIC, host.ready)
        self.assertEqual(address(host.invite), PUBLIC)
        self.assertEqual(address(host.ready["guest_link"]), PUBLIC)
        self.assertEqual(address(host.ready["lan_invite"]), "192.168.1.20:7420")
        self.assertEqual(mappings(), [TCP, UDP])
        self.assertEqual(friend_gets(host.invite), "ok")

        host.admin("guest-link", "--revoke")
        wait_until(lambda: mappings() == [UDP])
        host.admin("guest-link")
        wait_until(lambda: mappings() == [TCP, UDP])
        host.stop()
        self.assertEqual(mappings(), [])

    @in_lab()
    def test_with_no_public_address_it_says_so_in_a_line(self):
        for ip in "100.72.3.4", "192.168.0.2", None:
            set_public_ip(ip)
            # By PCP, miniupnpd says only "no resources". Its NAT-PMP tells why.
            with Router(self.protocol.replace("pcp", "pcp+nat-pmp")):
                host = Host("a", "--open-port")
                error = host.ready["open_port_error"]
                self.assertRegex(error, "carrier NAT.*--online")
                self.assertLess(len(error), 160, error)
                self.assertEqual(address(host.invite), "192.168.1.20:7420")
                self.assertEqual(mappings(), [])
                host.stop()

    @in_lab()
    def test_a_refusal_is_short(self):
        Router(self.protocol, "deny 0-65535 0.0.0.0/0 0-65535")
        error = Host("a", "--open-port").ready["open_port_error"]
        self.assertRegex(error, "^the router (refused|forwards port 7420).*--online")
        self.assertLess(len(error), 160, error)

    @in_lab()
    def test_another_machines_mapping_is_left_alone(self):
        Router(self.protocol)
        neighbour = Host("a", "--open-port")
        neighbour.process.kill()
        shell("a", "ip address flush eth0; ip address add 192.168.1.21/24 dev eth0")
        shell("a", "ip route add default via 192.168.1.1")

        named = Host("a", "--open-port", "--public-addr", PUBLIC)
        self.assertRegex(named.ready["open_port_error"], "7420 to another machine.*--online")
        named.stop()
        host = Host("a", "--open-port")
        self.assertNotEqual(address(host.invite), PUBLIC)
        self.assertEqual(friend_gets(host.invite), "ok")
        host.stop()
        self.assertEqual(mappings(), [UDP])

    @slow
    @in_lab()
    def test_a_router_that_comes_late_is_found(self):
        host = Host("a", "--open-port", "--router", "192.168.1.1")
        self.assertRegex(host.ready["open_port_error"], "^no router answered.*--online")
        Router(self.protocol)
        invite = host.next("moved")["invite"]
        self.assertEqual((address(invite), friend_gets(invite)), (PUBLIC, "ok"))

    @slow
    @in_lab()
    def test_the_mapping_follows_the_machines_address(self):
        Router(self.protocol)
        host = Host("a", "--open-port")
        shell("a", "ip address flush eth0; ip address add 192.168.1.77/24 dev eth0")
        shell("a", "ip route add default via 192.168.1.1")
        wait_until(lambda: any("192.168.1.77" in mapping for mapping in mappings()))
        wait_until(lambda: address(host.admin("invite")["invite"]).startswith("11.0.0.11:"))
        self.assertEqual(friend_gets(host.admin("invite")["invite"]), "ok")

    @slow
    @in_lab()
    def test_a_router_that_restarts_with_another_address_is_followed(self):
        with Router(self.protocol):
            host = Host("a", "--open-port")
        set_public_ip("11.0.0.33")
        Router(self.protocol)
        invite = host.next("moved", 130)["invite"]
        self.assertEqual((address(invite), friend_gets(invite)), ("11.0.0.33:7420", "ok"))


class Upnp(EachProtocol, unittest.TestCase):
    protocol = "upnp"


class Pcp(EachProtocol, unittest.TestCase):
    protocol = "pcp"

    @slow
    @in_lab()
    def test_a_short_lease_is_renewed_in_time(self):
        Router("pcp", "min_lifetime=10\nmax_lifetime=12")
        host = Host("a", "--open-port")
        time.sleep(20)
        self.assertEqual(friend_gets(host.invite), "ok")


class NatPmp(EachProtocol, unittest.TestCase):
    protocol = "nat-pmp"


class AnyProtocol(unittest.TestCase):
    @in_lab()
    def test_a_host_that_was_killed_gets_its_port_again(self):
        Router("pcp+nat-pmp")
        killed = Host("a", "--open-port").process
        killed.kill()
        killed.wait()
        host = Host("a", "--open-port")
        self.assertEqual((address(host.invite), friend_gets(host.invite)), (PUBLIC, "ok"))

    @in_lab()
    def test_nothing_contacts_the_router_unless_asked(self):
        shell("a", "nft 'table ip seen { chain out { type filter hook output priority 0; }; }'")
        shell("a", "nft add rule ip seen out oifname eth0 counter")
        Host("a").stop()
        self.assertIn("packets 0 ", shell("a", "nft list table ip seen"))

    @in_lab()
    def test_a_router_cannot_forward_to_loopback(self):
        error = Host("a", "--open-port", "--bind", "127.0.0.1:0").ready["open_port_error"]
        self.assertRegex(error, "^a router cannot forward to 127.0.0.1.*--online")
