//! Plain text: the whole stream is one document.

use std::io::Read;

use eventlens_events::Mistake;
use eventlens_events::text::decode;

use super::Input;

pub fn read(origin: String, mut stream: impl Read) -> Result<Input, Mistake> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|error| Mistake::new(&origin, error))?;
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(Mistake::new(origin, "this is a binary file, not text"));
    }
    Ok(Input { id: origin.clone(), text, triggers: None, origin, line: None })
}
