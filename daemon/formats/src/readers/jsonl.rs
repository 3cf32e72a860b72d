//! JSONL: one document a line. A broken line costs that line alone.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use eventlens_events::Mistake;
use eventlens_events::record::Record;
use eventlens_events::text::decode;

use super::{Input, Inputs, ReadOptions};

pub fn read(origin: String, stream: impl Read + Send + 'static, options: ReadOptions) -> Inputs {
    let stream = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
    let mut has_failed = false;
    let lines = BufReader::new(stream).split(b'\n');
    let lines = lines.take_while(move |line| !std::mem::replace(&mut has_failed, line.is_err()));
    Box::new((1..).zip(lines).filter_map(move |(number, line)| {
        let record = match line {
            Ok(line) if line.trim_ascii().is_empty() => return None,
            Ok(line) => Record::parse(&decode(&line)),
            Err(error) => Err(error.to_string()),
        };
        let record = record.map_err(|cause| Mistake::new(&origin, cause).on_line(number));
        Some(record.and_then(|record| {
            let triggers = record.given_triggers();
            let mut input = Input { triggers, ..Input::unchecked(&origin, record.text) };
            input.source.id = record.id.unwrap_or_else(|| format!("{origin}:{number}"));
            input.source.line = Some(number);
            input.source.is_extracted = true;
            input.state_date(&record.date.unwrap_or_default(), &options);
            input.completed(&options)
        }))
    }))
}
