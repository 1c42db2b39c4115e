//! Tidehost's end-to-end tests.
