//! Turns prompts into a model's tokens, and tokens back into text.

use anyhow::{Context, Result};
use eventlens_llm_wire::{Failure, Prompt};
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::vocab::LlamaVocab;

use crate::template::Template;

pub struct Vocabulary<'m> {
    inner: LlamaVocab<'m>,
    /// The bytes of each token. A control token has none.
    pieces: Vec<Vec<u8>>,
    template: Option<Template>,
}

impl<'m> Vocabulary<'m> {
    pub fn new(model: &'m LlamaModel) -> Result<Self> {
        let inner = model.vocab();
        let text = |token: LlamaToken| if token.0 < 0 { String::new() } else { spelling(&inner, token) };
        let template = match model.chat_template(None) {
            Ok(source) => Some(
                Template::new(source.to_str()?, text(inner.bos()), text(inner.eos()))
                    .context("cannot read the model's chat template")?,
            ),
            Err(_) => None,
        };
        let pieces = inner.tokens().map(|token| inner.token_to_piece(token, false, None)).collect();
        Ok(Self { inner, pieces, template })
    }

    pub fn piece(&self, token: LlamaToken) -> &[u8] {
        &self.pieces[token.0 as usize]
    }

    pub fn is_end(&self, token: LlamaToken) -> bool {
        self.inner.is_eog(token)
    }

    /// Text in the middle of an answer.
    pub fn tokens(&self, text: &str) -> Vec<LlamaToken> {
        self.inner.tokenize(text.as_bytes(), false, false)
    }

    /// At least one token.
    pub fn prompt(&self, prompt: &Prompt) -> Result<Vec<LlamaToken>, Failure> {
        let tokens = match (prompt, &self.template) {
            (Prompt::Pieces(pieces), _) => {
                if let Some(stray) = pieces.iter().find(|&&piece| piece as usize >= self.pieces.len()) {
                    return Err(Failure::Failed(format!("the model's vocabulary has no piece {stray}")));
                }
                pieces.iter().map(|&piece| LlamaToken(piece as i32)).collect()
            }
            (Prompt::Turns(turns), None) => self.inner.tokenize(turns.join("\n\n").as_bytes(), true, false),
            (Prompt::Turns(turns), Some(template)) => self.chat(template, turns)?,
        };
        if tokens.is_empty() { Err(Failure::Failed("the prompt is empty".into())) } else { Ok(tokens) }
    }

    fn chat(&self, template: &Template, turns: &[String]) -> Result<Vec<LlamaToken>, Failure> {
        let turns: Vec<_> = turns.iter().map(|turn| self.as_mere_text(turn)).collect();
        let text = template.render(&turns).map_err(|error| Failure::Failed(error.to_string()))?;
        let mut tokens = self.inner.tokenize(text.as_bytes(), false, true);
        if self.inner.should_add_bos() && tokens.first() != Some(&self.inner.bos()) {
            tokens.insert(0, self.inner.bos());
        }
        Ok(tokens)
    }

    /// Puts a zero-width space into whatever spells a control token, so that a document cannot end its turn.
    fn as_mere_text(&self, text: &str) -> String {
        let mut controls = self.inner.tokenize(text.as_bytes(), false, true);
        controls.retain(|&token| self.inner.is_control(token));
        controls.sort();
        controls.dedup();
        controls.into_iter().map(|token| spelling(&self.inner, token)).fold(
            text.to_owned(),
            |text, control| {
                let (first, rest) = control.split_at(control.ceil_char_boundary(1));
                text.replace(&control, &format!("{first}\u{200b}{rest}"))
            },
        )
    }
}

fn spelling(vocabulary: &LlamaVocab, token: LlamaToken) -> String {
    String::from_utf8_lossy(&vocabulary.token_to_piece(token, true, None)).into_owned()
}
