//! The library with which a game joins a Tidehost session.
