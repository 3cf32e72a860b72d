use serde_json::json;

use crate::*;

const PLACES: &str = "name,alias,parent\nMumbai,Bombay|Bambai,India\nJakarta,,Java\nJava,,Indonesia\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Aliases, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut aliases = Aliases::default();
    aliases.read(file.path()).map(|()| aliases).map_err(|mistake| mistake.to_string())
}

#[test]
fn an_alias_counts_as_its_name_and_a_place_as_its_parents() {
    let in_bombay = UPDATE.2.replace("Mumbai", "Bombay");
    let stories = [FIRST, ("update", UPDATE.1, &in_bombay), QUAKE];
    assert_eq!(groups(&rows(&table(&stories))), "first quake update");
    let table = table_with(read(PLACES).unwrap(), &stories);
    let within = |place| select(&table, json!({"roles": [{"role": "place", "text": place}]})).incidents;
    assert_eq!(
        [within("indonesia"), within("BOMBAY"), within("Peru")].map(|it| groups(&it)),
        ["quake", "first+update", ""]
    );
    assert_eq!(within("India")[0].place.as_deref(), Some("Mumbai"));
    assert_eq!(within("Java")[0].within, ["Jakarta", "Java", "Indonesia"]);
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let titled = format!("\u{feff}Our places;;\r\n;;\r\n{}", PLACES.replace(',', ";").replace('\n', "\r\n"));
    let reordered = "Parent, Alias, Name\nIndia, Bombay, Mumbai\n, \"Bambai\", Mumbai\n\nJava, Jakarta,\nIndonesia, , Java";
    for saved in [&titled, reordered, &PLACES.replace(',', "\t")] {
        assert_eq!(read(saved), read(PLACES), "{saved}");
    }
}

#[test]
fn a_table_that_contradicts_itself_is_refused_by_line() {
    let refusal = |row: &str| read(format!("{PLACES}{row}")).unwrap_err();
    assert!(refusal("Pune,Bombay,India").contains(":5: \"Bombay\" is already an alias of \"Mumbai\""));
    assert!(refusal("Indonesia,,Jakarta").contains("would each lie in the other"));
    assert!(refusal("Bombay,,Peru").contains("is already in \"India\""));
    assert!(refusal("Washington, D.C.,DC,USA").contains("has 4 cells"));
    assert!(read("Bombay,Mumbai\n").unwrap_err().contains("name,alias,parent"));
}
