//! A `tokenizer.json` as the settings from which llama.cpp builds the same tokenizer.

use std::collections::HashMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use eventlens_network::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::file::Gguf;
use crate::{read_json, unsupported};

// llama.cpp's kinds of token.
const NORMAL: i32 = 1;
const UNKNOWN: i32 = 2;
const CONTROL: i32 = 3;
const USER_DEFINED: i32 = 4;
const UNUSED: i32 = 5;

#[derive(Deserialize)]
struct File<M> {
    model: M,
    #[serde(default)]
    added_tokens: Vec<Added>,
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    pre_tokenizer: Value,
    #[serde(default)]
    post_processor: Value,
}

#[derive(Deserialize)]
struct Added {
    id: usize,
    content: String,
    special: bool,
}

#[derive(Deserialize)]
struct Unigram {
    unk_id: u32,
    vocab: Vec<(String, f32)>,
}

#[derive(Deserialize)]
struct Bpe {
    vocab: HashMap<String, usize>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Joined(String),
    Pair([String; 2]),
}

/// T5's SentencePiece vocabulary, for a model with `size` embeddings.
pub fn add_unigram(gguf: &mut Gguf, path: &Path, size: usize) -> Result<()> {
    let file: File<Unigram> = read_json(path)?;
    let Unigram { unk_id, vocab } = &file.model;
    gguf.set("tokenizer.ggml.model", "t5");
    file.add_tokens(gguf, vocab.iter().map(|(piece, _)| piece).zip(0..), Some(*unk_id as usize), size)?;
    let scores = (0..size).map(|id| vocab.get(id).map_or(0.0, |&(_, score)| score));
    gguf.set("tokenizer.ggml.scores", Vec::from_iter(scores));
    gguf.set("tokenizer.ggml.unknown_token_id", *unk_id);
    gguf.set("tokenizer.ggml.add_space_prefix", true);
    gguf.set("tokenizer.ggml.remove_extra_whitespaces", true);
    gguf.set("tokenizer.ggml.add_bos_token", false);
    gguf.set("tokenizer.ggml.add_eos_token", true);
    let normalizers = steps(&file.normalizer, "normalizers");
    if let Some(map) = normalizers.iter().find_map(|step| step["precompiled_charsmap"].as_str()) {
        gguf.set(
            "tokenizer.ggml.precompiled_charsmap",
            BASE64_STANDARD.decode(map).map_err(Error::at(path))?,
        );
    }
    Ok(())
}

/// A byte-level BPE vocabulary. llama.cpp knows each way of splitting words by a name.
pub fn add_bpe(gguf: &mut Gguf, path: &Path, size: usize) -> Result<()> {
    let file: File<Bpe> = read_json(path)?;
    let splitting =
        steps(&file.pre_tokenizer, "pretokenizers").iter().filter_map(|step| step["type"].as_str());
    let name = match splitting.collect::<Vec<_>>()[..] {
        ["Digits", "ByteLevel"] => "smollm",
        ["ByteLevel"] => "gpt-2",
        _ => return Err(unsupported(path, "this tokenizer, only GPT-2's and SmolLM's kinds")),
    };
    gguf.set("tokenizer.ggml.model", "gpt2");
    gguf.set("tokenizer.ggml.pre", name);
    file.add_tokens(gguf, file.model.vocab.iter().map(|(piece, &id)| (piece, id)), None, size)?;
    let merges = file.model.merges.iter().map(|merge| match merge {
        Merge::Joined(joined) => joined.clone(),
        Merge::Pair(pair) => pair.join(" "),
    });
    gguf.set("tokenizer.ggml.merges", Vec::from_iter(Vec::from_iter(merges).iter().map(String::as_str)));
    let processors = steps(&file.post_processor, "processors");
    let has_bos = processors.iter().any(|step| step["single"][0].get("SpecialToken").is_some());
    gguf.set("tokenizer.ggml.add_bos_token", has_bos);
    Ok(())
}

impl<M> File<M> {
    fn add_tokens<'a>(
        &'a self,
        gguf: &mut Gguf,
        pieces: impl Iterator<Item = (&'a String, usize)>,
        unknown: Option<usize>,
        size: usize,
    ) -> Result<()> {
        let fillers: Vec<_> = (0..size).map(|id| format!("[PAD{id}]")).collect();
        let mut tokens: Vec<_> = fillers.iter().map(|filler| (filler.as_str(), UNUSED)).collect();
        let added = self.added_tokens.iter();
        let added = added.map(|it| (&it.content, it.id, if it.special { CONTROL } else { USER_DEFINED }));
        for (piece, id, kind) in pieces.map(|(piece, id)| (piece, id, NORMAL)).chain(added) {
            let too_many =
                || Error::Weights(format!("the tokenizer has more pieces than the model's {size}"));
            *tokens.get_mut(id).ok_or_else(too_many)? =
                (piece, if unknown == Some(id) { UNKNOWN } else { kind });
        }
        let (pieces, kinds): (Vec<_>, Vec<_>) = tokens.into_iter().unzip();
        gguf.set("tokenizer.ggml.tokens", pieces);
        gguf.set("tokenizer.ggml.token_type", kinds);
        Ok(())
    }
}

/// The steps of a part that is either one step or a sequence of them.
fn steps<'a>(part: &'a Value, list: &str) -> &'a [Value] {
    part[list].as_array().map_or(std::slice::from_ref(part), Vec::as_slice)
}
