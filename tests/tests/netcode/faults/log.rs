//! What the host logs on this test's thread.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

thread_local! {
    static TEXT: RefCell<String> = RefCell::default();
    static TRIPWIRE: Cell<Option<&'static str>> = Cell::default();
}

pub struct Log;

impl Log {
    /// The subscriber is global, since one for each thread would miss lines that another saw first.
    pub fn start() -> Self {
        let lines = tracing_subscriber::fmt::layer().with_writer(|| Self);
        let ours = Targets::new().with_target("tidehost", Level::INFO);
        let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
        TEXT.take();
        Self
    }

    pub fn lines_with(&self, words: &str) -> Vec<String> {
        TEXT.with_borrow(|text| {
            text.lines().filter(|l| l.contains(words)).map(Into::into).collect()
        })
    }

    /// Plants a bug in whatever code next logs these words.
    pub fn panic_at(&self, words: &'static str) {
        TRIPWIRE.set(Some(words));
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line = str::from_utf8(bytes).unwrap();
        if TRIPWIRE.get().is_some_and(|words| line.contains(words)) {
            TRIPWIRE.take();
            panic!("a planted bug");
        }
        TEXT.with_borrow_mut(|text| text.push_str(line));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
