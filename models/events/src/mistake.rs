//! A fault in a file that a user wrote: the place, the cause and the way out.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Mistake {
    /// A path, or another name that the user knows the input by.
    pub origin: String,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(origin: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { origin: origin.to_string(), line: None, cause: cause.to_string(), help: None }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Places the mistake on the line that holds a byte of `text`.
    pub fn at_byte(self, text: &str, byte: usize) -> Self {
        self.on_line(1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count())
    }

    pub fn help(self, help: impl fmt::Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.origin)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.cause)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

/// Reads a text file in whatever encoding it was saved.
pub fn read_text(path: &Path) -> Result<String, Mistake> {
    let bytes = std::fs::read(path).map_err(|error| Mistake::new(path.display(), error))?;
    Ok(crate::text::decode(&bytes))
}

/// Parses TOML, and reports what is wrong with it by line.
pub fn parse_toml<T: DeserializeOwned>(origin: &str, text: &str) -> Result<T, Mistake> {
    toml::from_str(text).map_err(|error| {
        let mistake = Mistake::new(origin, error.message().trim());
        let Some(span) = error.span() else { return mistake };
        let mistake = mistake.at_byte(text, span.start);
        let line = mistake.line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        if line.contains(['“', '”', '‘']) {
            mistake.help("TOML needs straight quotes (\") around text, not curly ones")
        } else if line.contains('\u{a0}') {
            mistake.help("this line has a no-break space, as text copied from a page does; type a plain one")
        } else if line.starts_with("```") {
            mistake.help("delete the lines of ``` that were copied with the text")
        } else if line.contains('\r') {
            mistake.help("save the file with Unix or Windows line ends")
        } else if line.contains('\\') {
            mistake.help("write a Windows path with forward slashes, or between single quotes")
        } else {
            mistake
        }
    })
}

/// As [`parse_toml`], for a `kind` of file that is at `format`. That is checked first, since another format has other keys.
pub fn parse_versioned<T: DeserializeOwned>(
    origin: &str,
    text: &str,
    kind: &str,
    format: u32,
) -> Result<T, Mistake> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<Spanned<u32>>,
    }
    match parse_toml::<Version>(origin, text)?.format {
        Some(found) if *found.get_ref() != format => {
            let cause = format!("this is {kind} format {found}, and this eventlens reads format {format}");
            Err(Mistake::new(origin, cause).at_byte(text, found.span().start).help("upgrade eventlens"))
        }
        _ => parse_toml(origin, text),
    }
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let alike = known.into_iter().map(|known| (strsim::jaro(&name, &known.to_lowercase()), known));
    alike.filter(|(likeness, _)| *likeness > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}
