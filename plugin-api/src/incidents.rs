//! The incident table: one row for each thing that happened, however many documents report it.

use crate::{Harm, RoleFilter};

crate::parameters! {
    /// Lists the incidents of the watched folders, the latest first and the undated last, or counts them.
    #[serde(default)]
    pub struct ListIncidents {
        /// The first day to keep, as `2018-01-23`.
        pub since: Option<String>,
        /// The last day to keep.
        pub until: Option<String>,
        /// Lists those with no date: alone, or as well as those within `since` and `until`.
        pub undated: bool,
        /// Any of these types, or their subtypes.
        pub types: Vec<String>,
        /// The roles are `place` and `actor`. A place also matches all that the aliases put within it.
        pub roles: Vec<RoleFilter>,
        /// Gives totals in the place of rows.
        pub count_by: Vec<Grouping>,
        /// A table of aliases to use besides those of the folders.
        pub aliases: Option<String>,
        /// The default is 100 and the most is 10,000.
        pub limit: Option<usize>,
        /// The `next` of the page before.
        pub after: Option<String>,
    }

    /// Has `eventlens/incidentsChanged` sent from now on, until `eventlens/unsubscribe`.
    pub struct SubscribeIncidents {}

    /// Stores a correction of the table, which holds as reports arrive and models change.
    pub struct CorrectIncidents {
        pub action: IncidentAction,
        /// Each is the id of a row, or the id or path of a document. `split` takes documents or `Evidence.report`s.
        pub targets: Vec<String>,
        /// For `fix`.
        #[serde(default)]
        pub values: Vec<FixedValue>,
    }

    /// Lists the corrections of the table, the oldest first.
    pub struct ListIncidentCorrections {}

    /// Takes back a correction of the table.
    pub struct UndoIncidentCorrection {
        pub correction: String,
    }
}

crate::wire_types! {
    #[derive(Default)]
    pub struct Incidents {
        pub incidents: Vec<Incident>,
        pub totals: Vec<Total>,
        /// How many incidents match, on all pages.
        pub count: usize,
        /// How many more match but for having no date.
        pub undated: usize,
        pub next: Option<String>,
    }

    /// A number of people that no report states is null, which is not the same as 0.
    #[derive(Default)]
    pub struct Incident {
        /// That of its earliest report.
        pub id: String,
        /// The day that it happened, as `2018-01-23`.
        pub date: Option<String>,
        /// A report's words for when.
        pub time: Option<String>,
        /// A report's words for where, with aliases replaced.
        pub place: Option<String>,
        /// The name that it is counted under, and then each place that the aliases put round that.
        pub within: Vec<String>,
        #[serde(rename = "type")]
        pub incident_type: String,
        pub subtype: String,
        /// The latest toll.
        pub dead: Option<u64>,
        pub injured: Option<u64>,
        pub missing: Option<u64>,
        /// Which of the three are lower bounds.
        pub at_least: Vec<Harm>,
        /// The lowest and the highest that any report gives.
        pub dead_range: Option<[u64; 2]>,
        pub injured_range: Option<[u64; 2]>,
        pub missing_range: Option<[u64; 2]>,
        pub actors: Vec<String>,
        /// The ids of the documents, the earliest first.
        pub sources: Vec<String>,
        /// Their number, with copies of one story counted once.
        pub independent_sources: usize,
        /// Other rows that were kept apart for want of proof.
        pub may_be_same: Vec<String>,
        /// The fields that the user has fixed.
        pub fixed: Vec<IncidentField>,
        /// The ids of the corrections that bear on it.
        pub corrections: Vec<String>,
        /// For each field, the report that gave its value comes first.
        pub evidence: Vec<Evidence>,
    }

    /// What one report says of one field.
    pub struct Evidence {
        pub field: IncidentField,
        /// The document's id.
        pub source: String,
        /// The id of this one of the document's reports.
        pub report: String,
        pub path: String,
        /// From 1.
        pub line: usize,
        pub page: Option<usize>,
        pub text: String,
        pub sentence: String,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum IncidentField {
        Type,
        Date,
        Place,
        Dead,
        Injured,
        Missing,
        Actors,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Grouping {
        Type,
        Place,
        /// The widest place that the aliases put it in.
        Region,
        Day,
        /// As in ISO 8601: `2018-W04`.
        Week,
        Month,
        Year,
        /// `dated` or `undated`.
        Dated,
    }

    /// Each toll is the sum over the incidents that state one.
    pub struct Total {
        /// One for each of `count_by`, which gains `dated` where a date filter would hide the undated.
        pub keys: Vec<Key>,
        pub incidents: usize,
        pub dead: Option<u64>,
        pub injured: Option<u64>,
        pub missing: Option<u64>,
    }

    pub struct Key {
        pub by: Grouping,
        /// `undated` or `unknown` where the incidents have none.
        pub value: String,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum IncidentAction {
        /// The rows are one incident.
        #[default]
        Merge,
        /// The reports are of another incident than the rest of their row.
        Split,
        Fix,
        /// The row is no incident.
        Reject,
    }

    pub struct FixedValue {
        pub field: IncidentField,
        /// Empty for unknown. Actors are divided by `|`, and a toll may start with `at least`.
        pub value: String,
    }

    pub struct IncidentCorrection {
        pub id: String,
        pub action: IncidentAction,
        pub values: Vec<FixedValue>,
        /// The file that stores it.
        pub path: String,
        /// The documents, as that file names them.
        pub sources: Vec<String>,
        /// Of the first of them.
        pub sentence: String,
    }

    pub struct IncidentCorrections {
        pub corrections: Vec<IncidentCorrection>,
    }

    pub struct SubscribedIncidents {
        pub subscription: u64,
    }

    /// Rows have appeared, changed or gone.
    pub struct IncidentsChanged {
        pub subscription: u64,
        pub changed: Vec<Incident>,
        /// The ids of rows that are gone, or have become part of others.
        pub removed: Vec<String>,
        /// Too much has changed to send: list the table again.
        pub is_stale: bool,
    }
}
