//! The decoded lines of a stream, however they end.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use eventlens_events::text::decode;

use crate::readers::limits::{self, TEXT_BYTES};

/// A line's number, and its text with its ending. After an error there are no more.
pub type Line = (usize, Result<String, String>);

pub fn of(stream: impl Read + Send + 'static) -> impl Iterator<Item = Line> + Send + 'static {
    let mut stream = Some(BufReader::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream),
    ));
    (1..).zip(std::iter::from_fn(move || match next_line(stream.as_mut()?) {
        Ok(line) => (!line.is_empty()).then(|| Ok(decode(&line))),
        Err(error) => stream.take().map(|_| Err(error.to_string())),
    }))
}

fn next_line(stream: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    while line.last() != Some(&b'\n') {
        let ready = stream.fill_buf()?;
        if ready.is_empty() || (line.last() == Some(&b'\r') && ready[0] != b'\n') {
            break;
        }
        let length =
            ready.iter().position(|byte| matches!(byte, b'\n' | b'\r')).map_or(ready.len(), |at| at + 1);
        line.extend(&ready[..length]);
        stream.consume(length);
        if line.len() > TEXT_BYTES {
            return Err(io::Error::other(
                limits::too_large("this line", TEXT_BYTES) + ", so reading stops here",
            ));
        }
    }
    Ok(line)
}
