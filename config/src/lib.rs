//! Loads and checks Tidehost's settings and maps.
