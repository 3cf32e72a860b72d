mod aliases;
mod corrections;
mod linking;
mod marked;
mod order;
mod output;

use eventlens_formats::Extraction;
use eventlens_incidents::{Aliases, Report, Selection, Table};
use eventlens_plugin_api::{Incident, Incidents, ListIncidents};

/// A name, a date and a marked text.
type Story<'a> = (&'a str, &'a str, &'a str);

const FIRST: Story = (
    "first",
    "2018-01-23",
    "A [fire:fire] [casualties:killed 12 people] in [place:Mumbai] on [time:Monday].",
);
const UPDATE: Story = (
    "update",
    "2018-01-25",
    "The [casualties:death toll] from [time:Monday]'s [fire:blaze] in [place:Mumbai] rose to at least 14, said [participant:firemen].",
);
const NEXT_DAY: Story = (
    "next",
    "2018-01-24",
    "A [fire:fire] [casualties:killed 12 people] in [place:Mumbai] on [time:Tuesday].",
);
const QUAKE: Story = (
    "quake",
    "2018-02-01",
    "A [earthquake:quake] [casualties:injured nine people] in [place:Jakarta] [time:today].",
);
const UNDATED: Story = ("undated", "", "[floods:Floods] [casualties:killed two people] in [place:Lima].");

fn add_extraction(table: &mut Table, extraction: &Extraction) {
    Report::all_of(extraction)
        .into_iter()
        .for_each(|report| table.add(extraction.source.path.as_ref(), report));
}

fn add(table: &mut Table, (name, date, text): Story) {
    add_extraction(table, &marked::extraction(name, date, text));
}

fn table_with(aliases: Aliases, stories: &[Story]) -> Table {
    let mut table = Table::new(aliases);
    stories.iter().for_each(|&story| add(&mut table, story));
    table.settle();
    table
}

fn table(stories: &[Story]) -> Table {
    table_with(Aliases::default(), stories)
}

fn select(table: &Table, request: serde_json::Value) -> Incidents {
    table.list(&Selection::new(serde_json::from_value::<ListIncidents>(request).unwrap()).unwrap())
}

fn rows(table: &Table) -> Vec<Incident> {
    table.list(&Selection::default()).incidents
}

/// Each row's sources, as "a+b c".
fn groups(rows: &[Incident]) -> String {
    let name = |source: &String| source.rsplit(['/', '\\']).next().unwrap().to_owned();
    let group = |row: &Incident| {
        Vec::from_iter(row.sources.iter().map(name).collect::<std::collections::BTreeSet<_>>()).join("+")
    };
    let mut groups = Vec::from_iter(rows.iter().map(group));
    groups.sort();
    groups.join(" ")
}
