//! Watched folders, and how the daemon is doing.

crate::parameters! {
    /// Watches a folder until `eventlens/unwatch`, across restarts. It answers before the folder is indexed.
    pub struct Watch {
        /// Absolute.
        pub path: String,
    }

    /// Stops watching a folder, and takes its files out of the index.
    pub struct Unwatch {
        pub path: String,
    }

    /// Reports the daemon's folders, queue, failed files and models.
    pub struct GetStatus {}
}

crate::wire_types! {
    pub struct Status {
        pub pid: u32,
        pub version: String,
        pub folders: Vec<Folder>,
        /// Files that are waiting or being read.
        pub queue: usize,
        /// Editor and API requests that are at the model.
        pub requests: usize,
        /// At most 1,000, by path. Each folder has the full count.
        pub failed: Vec<FailedFile>,
        /// Files that were indexed in spite of something, such as damage or an unclear date. At most 1,000.
        pub warnings: Vec<FailedFile>,
        /// The model for folders and requests that name no other.
        pub model: String,
        /// The models in memory. One is loaded when it is first needed.
        pub loaded: Vec<String>,
        /// The model that is being downloaded, exported or loaded.
        pub loading: Option<String>,
        /// How many passages and event windows have gone through a model since the daemon started.
        pub passes: u64,
        /// Faults of the index and the cache.
        pub problems: Vec<String>,
    }

    pub struct Folder {
        pub path: String,
        pub state: FolderState,
        /// Why it is polled, if it is.
        pub polling: Option<String>,
        pub ontology: Option<String>,
        pub model: Option<String>,
        pub files: usize,
        pub events: usize,
        /// With all mentions of one incident in a document counted once.
        #[serde(default)]
        pub distinct_events: usize,
        pub failed: usize,
        pub queue: usize,
        pub problem: Option<String>,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum FolderState {
        #[default]
        Scanning,
        Indexing,
        /// The index has all that has been noticed.
        Ready,
        /// Held up by its `problem`. Its results stay.
        Blocked,
        /// Its drive is not there. Its results stay.
        Offline,
        /// It was moved or deleted, and its results with it.
        Missing,
    }

    pub struct FailedFile {
        pub path: String,
        pub reason: String,
    }
}
