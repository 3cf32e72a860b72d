//! Runs of text. Each unit has its own type, and only [`crate::Document`] converts between them.

/// Defines a span type that counts one unit.
#[macro_export]
macro_rules! span_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name {
            pub start: usize,
            /// Exclusive.
            pub end: usize,
        }

        impl $name {
            pub const fn new(start: usize, end: usize) -> Self {
                Self { start, end }
            }

            pub const fn len(self) -> usize {
                self.end.saturating_sub(self.start)
            }

            pub const fn is_empty(self) -> bool {
                self.end <= self.start
            }

            pub const fn range(self) -> std::ops::Range<usize> {
                self.start..self.end
            }

            /// The same run, where `offset` more units come before it.
            pub const fn after(self, offset: usize) -> Self {
                Self::new(self.start + offset, self.end + offset)
            }

            pub const fn overlaps(self, other: Self) -> bool {
                self.start < other.end && other.start < self.end
            }

            pub const fn covers(self, other: Self) -> bool {
                self.start <= other.start && other.end <= self.end
            }
        }
    };
}

span_type! {
    /// A run of UTF-8 bytes.
    ByteSpan
}

span_type! {
    /// A run of Unicode code points: the unit of every offset that users see.
    CharSpan
}

span_type! {
    /// A run of words in one document.
    WordSpan
}
