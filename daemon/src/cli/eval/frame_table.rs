//! Prints frames' scores by language, and for several models the matrix of model by language.

use std::io::{self, Write};

use eventlens_formats::Language;
use serde::Serialize;

use super::Format;

/// One document.
pub struct Scored {
    pub language: Language,
    pub has_type: bool,
    pub values: Vec<Value>,
}

/// One role.
pub struct Value {
    /// Whether it is labelled with a value.
    pub is_filled: bool,
    pub rouge_l: f64,
    pub meteor: f64,
    pub bert_score: Option<f64>,
}

/// Means as percentages. One of nothing is absent.
#[derive(Serialize)]
struct Row<'a> {
    measure: &'static str,
    model: Option<&'a str>,
    language: &'static str,
    roles: &'static str,
    rouge_l: Option<f64>,
    meteor: Option<f64>,
    bert_score: Option<f64>,
    values: usize,
    type_accuracy: Option<f64>,
    documents: usize,
}

const MEASURES: [&str; 3] = ["ROUGE-L", "METEOR", "BERTScore"];
const ROLES: [&str; 2] = ["all", "filled"];

/// `runs` has each model's scores for the same documents.
pub fn write(format: Format, runs: &[(Option<&str>, Vec<Scored>)]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let tables = Vec::from_iter(runs.iter().map(|(model, documents)| rows(*model, documents)));
    match (format, &tables[..]) {
        (Format::Jsonl, _) => {
            tables.iter().flatten().try_for_each(|row| writeln!(out, "{}", serde_json::json!(row)))
        }
        (Format::Text, [rows]) => table(&mut out, rows),
        (Format::Text, _) => matrices(&mut out, &tables),
    }
}

fn rows<'a>(model: Option<&'a str>, documents: &[Scored]) -> Vec<Row<'a>> {
    let of = |language| Vec::from_iter(documents.iter().filter(|it| it.language == language));
    let mut groups = Vec::from_iter(Language::ALL.map(|language| (language.code(), of(language))));
    groups.retain(|(_, documents)| !documents.is_empty());
    if groups.len() > 1 {
        groups.push(("all", documents.iter().collect()));
    }
    let row = |language, documents: &[&Scored], roles| {
        let values = documents.iter().flat_map(|it| &it.values).filter(|it| it.is_filled || roles == "all");
        Row {
            measure: "frames",
            model,
            language,
            roles,
            rouge_l: percent(values.clone().map(|it| it.rouge_l)),
            meteor: percent(values.clone().map(|it| it.meteor)),
            bert_score: percent(values.clone().filter_map(|it| it.bert_score)),
            values: values.count(),
            type_accuracy: percent(documents.iter().map(|it| f64::from(it.has_type))),
            documents: documents.len(),
        }
    };
    groups
        .iter()
        .flat_map(|(language, documents)| ROLES.map(|roles| row(*language, documents, roles)))
        .collect()
}

fn percent(scores: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = scores.fold((0.0, 0.0), |(count, sum), score| (count + 1.0, sum + score));
    (count > 0.0).then(|| 100.0 * sum / count)
}

impl Row<'_> {
    /// In the order of [`MEASURES`].
    fn scores(&self) -> [Option<f64>; 3] {
        [self.rouge_l, self.meteor, self.bert_score]
    }
}

fn shown(score: Option<f64>) -> String {
    score.map_or("-".into(), |score| format!("{score:.1}"))
}

fn table(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "language  roles   ROUGE-L  METEOR  BERTScore  values  type right  documents")?;
    for row @ Row { language, roles, values, documents, .. } in rows {
        let ([rouge, meteor, bert], types) = (row.scores().map(shown), shown(row.type_accuracy));
        writeln!(
            out,
            "{language:8}  {roles:6}  {rouge:>7}  {meteor:>6}  {bert:>9}  {values:6}  {types:>10}  {documents:9}"
        )?;
    }
    Ok(())
}

fn matrices(out: &mut impl Write, tables: &[Vec<Row>]) -> io::Result<()> {
    let name = |rows: &[Row]| rows[0].model.unwrap_or_default().to_owned();
    let width = tables.iter().map(|rows| name(rows).chars().count()).fold(24, usize::max);
    let mut matrix = |title: &str, roles: &str, score: &dyn Fn(&Row) -> Option<f64>| {
        let line = |rows: &[Row], cell: &dyn Fn(&Row) -> String| {
            String::from_iter(
                rows.iter().filter(|row| row.roles == roles).map(|row| format!("{:>7}", cell(row))),
            )
        };
        if tables.iter().flatten().all(|row| score(row).is_none()) {
            return Ok(());
        }
        writeln!(out, "{title:width$}{}", line(&tables[0], &|row| row.language.into()))?;
        for rows in tables {
            writeln!(out, "{:width$}{}", name(rows), line(rows, &|row| shown(score(row))))?;
        }
        writeln!(out)
    };
    for (index, measure) in MEASURES.into_iter().enumerate() {
        for roles in ROLES {
            matrix(&format!("{measure}, {roles} roles"), roles, &|row| row.scores()[index])?;
        }
    }
    matrix("type right", "all", &|row| row.type_accuracy)
}
