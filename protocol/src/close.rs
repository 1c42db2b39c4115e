//! Why a connection ended.

macro_rules! close_reasons {
    ($($name:ident = $code:literal, $words:literal;)*) => {
        /// Why a connection ended. It travels as the application error code of the QUIC close,
        /// and displays as words that can be shown to a player.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
        pub enum CloseReason {
            $(#[doc = $words] #[error($words)] $name = $code,)*
        }

        impl CloseReason {
            /// Every reason, in the order of their codes.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

// QUIC libraries send 0 when a connection is merely dropped, so 0 is no reason.
close_reasons! {
    Left = 1, "the player left";
    HostStopped = 2, "the host ended the session";
    WrongVersion = 3, "the host runs another version of the Tidehost protocol";
    WrongSecret = 4, "the host does not accept this invite's join secret; ask for a new invite";
    Full = 5, "the session is full";
    TakenOver = 6, "the same player joined from somewhere else";
    Malformed = 7, "a message broke the protocol";
    Flooding = 8, "the client sent input too fast";
    NotReading = 9, "the client stopped reading what the host sends";
    NoHello = 10, "the client did not say hello in time";
    Kicked = 11, "the host removed this player from the session";
    Banned = 12, "the host has banned this player";
    SessionEnded = 13, "this session has ended";
    SessionFailed = 14, "this session has ended because of a bug in the host";
    WrongGame = 15, "the host runs another game, or another version of this one";
}

impl CloseReason {
    /// The QUIC application error code.
    pub fn code(self) -> u32 {
        self as u32
    }

    /// The reason with this code, if this version knows it.
    pub fn from_code(code: u64) -> Option<Self> {
        Self::ALL.iter().copied().find(|reason| u64::from(reason.code()) == code)
    }
}
