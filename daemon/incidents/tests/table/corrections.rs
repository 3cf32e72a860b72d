use eventlens_corrections::{Corrections, FILE_NAME};
use eventlens_plugin_api::IncidentField;
use serde_json::json;
use tempfile::TempDir;

use crate::*;

/// Each table is made anew from the stories and the file, as after a restart.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn table(&self, stories: &[Story]) -> Table {
        let mut table = Table::default();
        stories.iter().for_each(|&(name, date, text)| add(&mut table, (&self.path(name), date, text)));
        table.set_corrections([&Corrections::read(self.0.path()).unwrap()]).unwrap();
        table.settle();
        table
    }

    fn groups(&self, stories: &[Story]) -> String {
        groups(&rows(&self.table(stories)))
    }

    fn correct(
        &self,
        stories: &[Story],
        action: &str,
        names: &[&str],
        values: &[(&str, &str)],
    ) -> Result<String, String> {
        let targets = Vec::from_iter(names.iter().map(|name| self.path(name)));
        let values =
            Vec::from_iter(values.iter().map(|(field, value)| json!({"field": field, "value": value})));
        let request =
            serde_json::from_value(json!({"action": action, "targets": targets, "values": values})).unwrap();
        let made = self.table(stories).correct(&request, |_| Ok(self.0.path().into()));
        made.map(|it| it.id).map_err(|it| it.to_string())
    }
}

#[test]
fn a_merge_holds_as_reports_arrive_until_it_is_undone() {
    let folder = Folder::new();
    let merge = folder.correct(&[FIRST, NEXT_DAY], "merge", &["first", "next"], &[]).unwrap();
    assert_eq!(folder.groups(&[FIRST, NEXT_DAY, UPDATE]), "first+next+update");
    assert!(folder.table(&[FIRST]).undo(&merge).unwrap().is_some());
    assert_eq!(folder.groups(&[FIRST, NEXT_DAY, UPDATE]), "first+update next");
}

#[test]
fn a_split_holds_against_a_new_report_that_fits_both_and_yields_to_a_later_merge() {
    let (folder, third) = (Folder::new(), ("third", "2018-01-26", FIRST.2));
    folder.correct(&[FIRST, UPDATE], "split", &["update"], &[]).unwrap();
    let rows = rows(&folder.table(&[FIRST, UPDATE, third]));
    assert_eq!(groups(&rows), "first+third update");
    assert!(rows.iter().all(|row| row.may_be_same.is_empty()));
    folder.correct(&[FIRST, UPDATE], "merge", &["first", "update"], &[]).unwrap();
    assert_eq!(folder.groups(&[FIRST, UPDATE, third]), "first+third+update");
}

#[test]
fn a_fix_outlasts_new_reports_a_new_model_a_move_and_an_edit() {
    let folder = Folder::new();
    folder.correct(&[FIRST], "fix", &["first"], &[("dead", "13"), ("date", "21 January 2018")]).unwrap();
    let new_model = ("first", FIRST.1, "A fire [other_accident:killed] 12 people in Mumbai on Monday.");
    let edited = format!("{} Nobody was charged.", FIRST.2);
    for stories in
        [&[FIRST, UPDATE][..], &[new_model], &[("moved", FIRST.1, FIRST.2)], &[("first", FIRST.1, &edited)]]
    {
        let [row] = &rows(&folder.table(stories))[..] else { panic!("not one row") };
        assert_eq!((row.dead, row.date.as_deref()), (Some(13), Some("2018-01-21")), "{stories:?}");
        assert_eq!(
            (&row.fixed[..], row.at_least.len()),
            (&[IncidentField::Date, IncidentField::Dead][..], 0)
        );
    }
    assert_eq!(
        rows(&folder.table(&[("first", QUAKE.1, QUAKE.2)]))[0].dead,
        None,
        "another story in the same file"
    );
}

#[test]
fn a_rejected_row_is_in_no_list_and_no_total() {
    let folder = Folder::new();
    folder.correct(&[FIRST, QUAKE], "reject", &["first"], &[]).unwrap();
    let table = folder.table(&[FIRST, UPDATE, QUAKE]);
    assert_eq!(
        (groups(&rows(&table)).as_str(), select(&table, json!({"count_by": ["type"]})).totals.len()),
        ("quake", 1)
    );
}

#[test]
fn a_correction_that_makes_no_sense_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    let refusal =
        |action, names, values| folder.correct(&[FIRST, UPDATE, QUAKE], action, names, values).unwrap_err();
    assert!(refusal("merge", &["first", "update"], &[]).contains("not yet one"));
    assert!(refusal("merge", &["first", "nowhere"], &[]).contains("is no row"));
    assert!(refusal("split", &["quake"], &[]).contains("leave the row no report"));
    assert!(refusal("fix", &["first"], &[]).contains("needs values"));
    assert!(refusal("fix", &["first"], &[("dead", "-1")]).contains("is not a number"));
    assert!(refusal("fix", &["first"], &[("date", "Monday")]).contains("is not a date"));
    assert!(!folder.0.path().join(FILE_NAME).exists());
}
