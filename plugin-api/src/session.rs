//! Messages about the connection itself.

use crate::Unit;

crate::parameters! {
    /// Checks the protocol version and chooses this connection's offsets. It is optional.
    pub struct Hello {
        pub protocol: Option<u32>,
        #[serde(default)]
        pub offsets: Unit,
    }

    /// Stops the daemon, after answering.
    pub struct Stop {}
}

crate::wire_types! {
    pub struct Welcome {
        pub protocol: u32,
        pub version: String,
        /// When the daemon's program file was written, in milliseconds since 1970.
        pub built: u64,
        pub pid: u32,
    }

    /// The result of a request that has nothing to tell.
    #[derive(Default)]
    pub struct Done {}

    /// A name that a client gives to a request, or to its progress.
    #[derive(Eq, Hash)]
    #[serde(untagged, expecting = "an id or token is a whole number or a string")]
    pub enum Token {
        Number(i64),
        Text(String),
    }

    /// Drops a request's work. The request then fails as cancelled, unless it has finished.
    pub struct Cancel {
        pub id: Token,
    }

    /// How far a request with a `progress` token has come.
    pub struct Progress {
        pub token: Token,
        pub value: Stage,
    }

    pub struct Stage {
        pub message: String,
        pub done: usize,
        pub total: Option<usize>,
    }
}
