"""Which of a machine's addresses an invite carries."""

import unittest

from lab import Host, address, in_lab, run, shell, wait_until


def add_adapter(name, ip, kind="veth"):
    if kind == "veth":
        shell("a", f"ip link add {name} type veth peer end-{name}; ip link set end-{name} up")
    else:
        # A tunnel is up only while a program holds it.
        hold = (
            "import fcntl, os, struct, time;"
            "tun = os.open('/dev/net/tun', os.O_RDWR);"
            f"fcntl.ioctl(tun, 0x400454CA, struct.pack('16sH', b'{name}', 1));"
            "os.close(1); time.sleep(60)"
        )
        shell("a", f'python3 -c "{hold}" &')
    shell("a", f"ip address add {ip} dev {name} nodad 2>/dev/null; ip link set {name} up")
    wait_until(lambda: " DOWN " not in shell("a", f"ip -brief link show {name}"))


def first_address(*args):
    host = Host("a", *args)
    host.stop()
    return address(host.invite)


def move_to(ip, gateway):
    shell("a", f"ip address flush eth0; ip address add {ip}/24 dev eth0")
    shell("a", f"ip route add default via {gateway}")


class Choice(unittest.TestCase):
    @in_lab()
    def test_the_network_with_the_router_wins_whatever_its_range(self):
        add_adapter("virbr0", "192.168.122.1/24")
        add_adapter("unheard-of", "192.168.56.1/24")
        for home in "10.0.0", "172.20.10", "100.70.1", "11.0.7":
            move_to(f"{home}.20", f"{home}.1")
            self.assertEqual(first_address(), f"{home}.20:7420")

    @in_lab()
    def test_a_vpn_that_takes_all_traffic_does_not_win(self):
        add_adapter("office", "192.168.0.6/24", "tun")
        add_adapter("tap0", "192.168.8.6/24")
        move_to("10.0.0.20", "10.0.0.1 metric 600")
        for route in "default via 192.168.0.1", "default via 192.168.8.1", "0.0.0.0/1 dev office":
            shell("a", f"ip route add {route} metric 50")
            self.assertEqual(first_address(), "10.0.0.20:7420", route)
            shell("a", f"ip route del {route} metric 50")

    @in_lab()
    def test_of_two_networks_the_preferred_one_wins(self):
        add_adapter("wlan0", "10.1.1.5/24")
        shell("a", "ip route del default; ip route add default via 192.168.1.1 metric 100")
        shell("a", "ip route add default via 10.1.1.1 metric 600")
        self.assertEqual(first_address(), "192.168.1.20:7420")
        shell("a", "ip route add default via 10.1.1.1 metric 50")
        self.assertEqual(first_address(), "10.1.1.5:7420")

    @in_lab()
    def test_with_no_router_a_real_network_wins_and_loopback_comes_last(self):
        shell("a", "ip address flush eth0; ip address add 169.254.3.3/16 dev eth0")
        self.assertEqual(first_address(), "127.0.0.1:7420")
        add_adapter("virbr0", "192.168.122.1/24")
        shell("a", "ip address add 2001:db8::7/64 dev eth0 nodad")
        self.assertEqual(first_address(), "[2001:db8::7]:7420")
        shell("a", "ip address add 172.16.0.20/24 dev eth0")
        self.assertEqual(first_address(), "172.16.0.20:7420")

    @in_lab()
    def test_doctor_does_not_call_a_virtual_machines_network_good(self):
        add_adapter("virbr0", "192.168.122.1/24")
        found = Host("a", "--public-addr", "192.168.122.1:7420").doctor()
        self.assertEqual(found["verdict"], "bad_address")
        self.assertIn("virbr0", found["message"])
        self.assertEqual(Host("a", "--bind", "[::]:7421").doctor()["verdict"], "ok")


class Change(unittest.TestCase):
    @in_lab()
    def test_invites_and_links_follow_the_address(self):
        shell("a", "ip address flush eth0")
        host = Host("a", "--guest-link")
        named = Host("a", "--bind", "[::]:7421", "--public-addr", "example.org:1")
        self.assertEqual(address(host.invite), "127.0.0.1:7420")
        for ip in "192.168.1.20", "192.168.1.77":
            move_to(ip, "192.168.1.1")
            while address((moved := host.next("moved", 12))["invite"]) != f"{ip}:7420":
                pass
            self.assertEqual(host.admin("invite")["invite"], moved["invite"])
            self.assertEqual(address(host.admin("guest-link")["link"]), f"{ip}:7420")
            self.assertEqual(run("a-router", "doctor", moved["invite"])["verdict"], "ok")
            self.assertEqual(host.doctor()["verdict"], "ok")
        self.assertEqual(named.admin("invite")["invite"], named.invite)
