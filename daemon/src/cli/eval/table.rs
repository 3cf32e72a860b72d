//! Prints measures, one a line.

use std::io::Write;

use eventlens_events::score::Tally;

use super::Format;

pub fn write(format: Format, measures: &[(&str, Tally)]) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    if let Format::Text = format {
        writeln!(out, "{:26}  precision  recall     F1  correct  predicted    gold", "")?;
    }
    for &(measure, tally) in measures {
        let Tally { correct, predicted, gold } = tally;
        let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
        match format {
            Format::Text => {
                writeln!(
                    out,
                    "{measure:26}  {precision:9.1}  {recall:6.1}  {f1:5.1}  {correct:7}  {predicted:9}  {gold:6}"
                )?;
            }
            Format::Jsonl => {
                let line = serde_json::json!({
                    "measure": measure, "precision": precision, "recall": recall, "f1": f1,
                    "correct": correct, "predicted": predicted, "gold": gold,
                });
                writeln!(out, "{line}")?;
            }
        }
    }
    Ok(())
}
