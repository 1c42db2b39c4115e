//! Linux's one system call for many packets, each from a local address of its own.
#![expect(unsafe_code, reason = "no library's sendmmsg gives each packet its own source")]

use std::io::IoSlice;
use std::mem::{size_of, zeroed};
use std::net::{IpAddr, UdpSocket};
use std::os::fd::AsRawFd;

use socket2::SockAddr;

use crate::socket::Batch;

/// A control message that names the source. A header's size is a multiple of its alignment, so
/// the value follows it directly.
#[repr(C)]
struct Source {
    header: libc::cmsghdr,
    info: PacketInfo,
}

#[repr(C)]
union PacketInfo {
    v4: libc::in_pktinfo,
    v6: libc::in6_pktinfo,
}

pub(crate) fn send(socket: &UdpSocket, batch: &Batch) {
    let parts = batch.iter().map(|packet| {
        (SockAddr::from(packet.remote), IoSlice::new(packet.bytes), packet.local_ip.map(source))
    });
    let mut parts: Vec<_> = parts.collect();
    let messages = parts.iter_mut().map(|(remote, bytes, source)| {
        // SAFETY: it is integers and pointers, for which zero is valid.
        let mut message: libc::mmsghdr = unsafe { zeroed() };
        let header = &mut message.msg_hdr;
        (header.msg_name, header.msg_namelen) = (remote.as_ptr().cast_mut().cast(), remote.len());
        // An `IoSlice` has the layout of an `iovec`.
        (header.msg_iov, header.msg_iovlen) = (std::ptr::from_mut(bytes).cast(), 1);
        if let Some(source) = source {
            header.msg_controllen = source.header.cmsg_len as _;
            header.msg_control = std::ptr::from_mut(source).cast();
        }
        message
    });
    let mut messages: Vec<_> = messages.collect();

    let mut left = &mut messages[..];
    while !left.is_empty() {
        // SAFETY: each pointer is into `parts` or `batch`, which outlive the call.
        let sent =
            unsafe { libc::sendmmsg(socket.as_raw_fd(), left.as_mut_ptr(), left.len() as _, 0) };
        // An error is about the first packet alone.
        left = &mut left[sent.max(1) as usize..];
    }
}

fn source(ip: IpAddr) -> Source {
    // SAFETY: it is integers, for which zero is valid.
    let mut source: Source = unsafe { zeroed() };
    let (level, kind, bytes) = match ip {
        IpAddr::V4(ip) => {
            source.info.v4.ipi_spec_dst.s_addr = u32::from_ne_bytes(ip.octets());
            (libc::IPPROTO_IP, libc::IP_PKTINFO, size_of::<libc::in_pktinfo>())
        }
        IpAddr::V6(ip) => {
            source.info.v6.ipi6_addr.s6_addr = ip.octets();
            (libc::IPPROTO_IPV6, libc::IPV6_PKTINFO, size_of::<libc::in6_pktinfo>())
        }
    };
    (source.header.cmsg_level, source.header.cmsg_type) = (level, kind);
    source.header.cmsg_len = (size_of::<libc::cmsghdr>() + bytes) as _;
    source
}
