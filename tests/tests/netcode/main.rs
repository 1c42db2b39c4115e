//! The host and the client library together, over real QUIC on a simulated link.

mod refusals;
