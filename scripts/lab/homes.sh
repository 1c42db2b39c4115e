#!/usr/bin/env bash
# Runs a command in a small internet of network namespaces, which has no route to the real one.
#
#   scripts/lab/homes.sh ROUTER_A ROUTER_B COMMAND...
#
#   a, 192.168.1.20 -- a-router, 11.0.0.11 --+-- b-router, 11.0.0.12 -- b, 192.168.1.20
#                                            |
#                                       net, 11.0.0.1
#
# COMMAND runs in `net`, and reaches the others with `ip netns exec NAME ...`. When it ends, so do
# the namespaces and every process in them. Any number of labs can run at once. A computer's
# interface is eth0, and a router's are wan and lan (192.168.1.1). A router is one of these:
#
#   cone       It keeps a flow's source port and lets in only replies, as most home routers do.
#   symmetric  It gives each flow a random port, as many carriers do.
#   no-udp     It forwards no UDP, as at some offices and hotels.
#
# It needs iproute2 and nftables, and either root or unprivileged user namespaces. The addresses
# are not from a range for documentation, because miniupnpd refuses to work on those.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin

if [ $# -lt 3 ]; then
  echo "usage: $0 cone|symmetric|no-udp cone|symmetric|no-udp COMMAND..." >&2
  exit 2
fi
if [ "$1" != --inside ]; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(--map-root-user)
  exec unshare "${as_root[@]}" --net --mount --pid --mount-proc --kill-child "$0" --inside "$@"
fi
shift

# Usage: address NAMESPACE INTERFACE ADDRESS
address() {
  ip -n "$1" address add "$3/24" dev "$2"
  ip -n "$1" link set "$2" up
}

# Usage: home NAME KIND PUBLIC_ADDRESS
home() {
  local computer=$1 router=$1-router port_choice='' udp_rule=''
  case $2 in
    cone) ;;
    symmetric) port_choice=fully-random ;;
    no-udp) udp_rule='ip protocol udp drop' ;;
    *) echo "a router is cone, symmetric or no-udp, not $2" >&2 && exit 2 ;;
  esac

  for machine in "$computer" "$router"; do
    ip netns add "$machine"
    ip -n "$machine" link set lo up
  done
  ip link add "to-$computer" up master internet type veth peer wan netns "$router"
  ip -n "$computer" link add eth0 type veth peer lan netns "$router"
  address "$router" wan "$3"
  address "$router" lan 192.168.1.1
  address "$computer" eth0 192.168.1.20
  ip -n "$computer" route add default via 192.168.1.1

  ip netns exec "$router" tee /proc/sys/net/ipv4/ip_forward <<<1 >/dev/null
  ip netns exec "$router" nft -f - <<RULES
table ip router {
  chain postrouting {
    type nat hook postrouting priority srcnat
    oifname wan masquerade $port_choice
  }
  chain forward {
    type filter hook forward priority filter
    $udp_rule
    ct status dnat accept
    iifname wan ct state new drop
  }
  # A stranger's packet that was accepted would hold its port in the connection table, and the
  # flow that a hole punch then sends out would get another.
  chain input {
    type filter hook input priority filter
    iifname wan ct state new drop
  }
}
RULES
}

# The names of the namespaces are files here, which this mount keeps to this lab.
mount -t tmpfs lab /run
ip netns attach net $$
ip link set lo up
ip link add internet type bridge
address net internet 11.0.0.1
home a "$1" 11.0.0.11
home b "$2" 11.0.0.12

# The command is not process 1, which would ignore signals and be left with every orphan.
"${@:3}"
exit
