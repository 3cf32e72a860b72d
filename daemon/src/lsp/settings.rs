//! What the editor can do, and what its user has chosen.

use std::time::Duration;

use eventlens_plugin_api::Unit;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::ls_types::{ClientCapabilities, PositionEncodingKind};

const ENCODINGS: [(PositionEncodingKind, Unit); 3] = [
    (PositionEncodingKind::UTF16, Unit::Utf16),
    (PositionEncodingKind::UTF8, Unit::Utf8),
    (PositionEncodingKind::UTF32, Unit::CodePoints),
];

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub unit: Unit,
    pub shows_tokens: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub shows_progress: bool,
    pub shows_markdown: bool,
    pub nests_symbols: bool,
    /// It draws `eventlens/annotations` itself.
    pub draws_annotations: bool,
    /// It has the command `eventlens.pick`.
    pub picks: bool,
    /// It opens `eventlens:` addresses as a file's extracted text.
    pub opens_extracted_text: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Settings {
    /// In milliseconds.
    debounce: Option<u16>,
    diagnostics: Option<bool>,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Self {
        let all = serde_json::to_value(capabilities).unwrap_or_default();
        let get = |path| all.pointer(path).unwrap_or(&Value::Null);
        let has = |path| get(path) == true;
        let offered = get("/general/positionEncodings").as_array().into_iter().flatten();
        let mut known =
            offered.filter_map(|name| ENCODINGS.into_iter().find(|(kind, _)| name == kind.as_str()));
        Self {
            unit: known.next().map_or(Unit::Utf16, |(_, unit)| unit),
            shows_tokens: get("/textDocument/semanticTokens").is_object(),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            shows_progress: has("/window/workDoneProgress"),
            shows_markdown: get("/textDocument/hover/contentFormat/0") == "markdown",
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            draws_annotations: has("/experimental/eventlens/annotations"),
            picks: has("/experimental/eventlens/pick"),
            opens_extracted_text: has("/experimental/eventlens/extractedText"),
        }
    }

    pub fn encoding(self) -> Option<PositionEncodingKind> {
        ENCODINGS.into_iter().find(|(_, unit)| *unit == self.unit).map(|(kind, _)| kind)
    }
}

impl Settings {
    /// Settings come bare or under "eventlens". Editors also send null, and those of other servers.
    pub fn update(&mut self, settings: &Value) -> Result<(), String> {
        let settings = settings.get("eventlens").unwrap_or(settings);
        if settings.is_object() {
            let new = Self::deserialize(settings).map_err(|error| {
                format!("eventlens: `debounce` is milliseconds and `diagnostics` is true or false: {error}")
            })?;
            *self = Self {
                debounce: new.debounce.or(self.debounce),
                diagnostics: new.diagnostics.or(self.diagnostics),
            };
        }
        Ok(())
    }

    pub fn debounce(self) -> Duration {
        Duration::from_millis(self.debounce.unwrap_or(100).into())
    }

    /// Events are not problems, so they are diagnostics only where nothing else would show them.
    pub fn wants_diagnostics(self, abilities: Abilities) -> bool {
        let Abilities { shows_tokens, refreshes_hints, draws_annotations, .. } = abilities;
        self.diagnostics.unwrap_or(!(shows_tokens || refreshes_hints || draws_annotations))
    }
}
