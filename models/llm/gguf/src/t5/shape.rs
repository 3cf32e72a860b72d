//! A T5 model's dimensions, from its `config.json`, and the names of its tensors.

use std::path::Path;

use eventlens_network::{Error, Result};
use serde::Deserialize;

use crate::read_json;

/// The distance of the last position bucket, which is fixed in llama.cpp.
const FARTHEST: usize = 128;

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Shape {
    #[serde(rename = "num_heads")]
    pub heads: u32,
    #[serde(rename = "layer_norm_epsilon")]
    pub norm_epsilon: f64,
    #[serde(rename = "decoder_start_token_id")]
    pub start_piece: u32,
    pub(super) eos_token_id: u32,
    pub(super) pad_token_id: u32,
    pub(super) d_model: u32,
    pub(super) d_ff: u32,
    pub(super) d_kv: u32,
    pub(super) relative_attention_num_buckets: u32,
    relative_attention_max_distance: usize,
    model_type: String,
    num_layers: u32,
    num_decoder_layers: Option<u32>,
    feed_forward_proj: Option<String>,
    tie_word_embeddings: Option<bool>,
    scale_decoder_outputs: Option<bool>,
}

/// That of `transformers`, which leaves these values out of the file.
impl Default for Shape {
    fn default() -> Self {
        Self {
            heads: 8,
            norm_epsilon: 1e-6,
            start_piece: 0,
            eos_token_id: 1,
            pad_token_id: 0,
            d_model: 512,
            d_ff: 2048,
            d_kv: 64,
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: FARTHEST,
            model_type: String::new(),
            num_layers: 6,
            num_decoder_layers: None,
            feed_forward_proj: None,
            tie_word_embeddings: None,
            scale_decoder_outputs: None,
        }
    }
}

impl Shape {
    pub const WORDS: &str = "shared.weight";
    pub const CROSS_ATTENTION: &str = "EncDecAttention";
    pub const FEED_FORWARD: &str = "DenseReluDense";
    const SELF_ATTENTION: &str = "SelfAttention";

    pub fn read(path: &Path) -> Result<Self> {
        let shape: Self = read_json(path)?;
        let is_usual = matches!(&*shape.model_type, "t5" | "mt5")
            && matches!(shape.feed_forward_proj.as_deref(), None | Some("relu" | "gated-gelu"))
            && shape.relative_attention_max_distance == FARTHEST;
        let cause = "this kind of model cannot be a generator\n\
                     help: use T5, Flan-T5 or mT5, with its usual activation and position buckets";
        if is_usual { Ok(shape) } else { Err(Error::at(path)(cause)) }
    }

    pub fn layers(&self, stack: &str) -> u32 {
        self.num_decoder_layers.filter(|_| stack == "decoder").unwrap_or(self.num_layers)
    }

    /// The layers of one block, in order.
    pub fn parts(stack: &str) -> &'static [&'static str] {
        match stack {
            "decoder" => &[Self::SELF_ATTENTION, Self::CROSS_ATTENTION, Self::FEED_FORWARD],
            _ => &[Self::SELF_ATTENTION, Self::FEED_FORWARD],
        }
    }

    pub fn position_table(stack: &str) -> String {
        format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    }

    pub fn is_gated(&self) -> bool {
        self.feed_forward_proj.as_ref().map_or(self.model_type == "mt5", |it| it.starts_with("gated"))
    }

    /// The tensor that scores words, and the scale of its input. The first T5 uses its embeddings.
    pub fn head(&self) -> (&'static str, f64) {
        match self.model_type == "t5"
            && self.scale_decoder_outputs.or(self.tie_word_embeddings) != Some(false)
        {
            true => (Self::WORDS, f64::from(self.d_model).sqrt().recip()),
            false => ("lm_head.weight", 1.0),
        }
    }

    /// The row of the position table for a key that is `distance` pieces after its query. Near
    /// distances have a row each, and far ones share rows on a logarithmic scale.
    pub fn bucket(&self, distance: i64, is_causal: bool) -> usize {
        let rows = self.relative_attention_num_buckets as usize / if is_causal { 1 } else { 2 };
        let (size, exact) = (distance.unsigned_abs() as usize, rows / 2);
        let log = |size: usize| (size as f32 / exact as f32).ln();
        let far = || exact + (log(size) / log(FARTHEST) * (rows - exact) as f32) as usize;
        let row = if size < exact { size } else { far().min(rows - 1) };
        if distance > 0 && !is_causal { rows + row } else { row }
    }

    pub fn tensors(&self) -> Vec<String> {
        let mut names = Vec::from([Self::WORDS, self.head().0].map(String::from));
        names.dedup();
        for stack in ["encoder", "decoder"] {
            names.extend([Self::position_table(stack), format!("{stack}.final_layer_norm.weight")]);
            for block in 0..self.layers(stack) {
                for (layer, &part) in Self::parts(stack).iter().enumerate() {
                    let linears: &[&str] = match part {
                        Self::FEED_FORWARD if self.is_gated() => &["wi_0", "wi_1", "wo"],
                        Self::FEED_FORWARD => &["wi", "wo"],
                        _ => &["q", "k", "v", "o"],
                    };
                    let layer = format!("{stack}.block.{block}.layer.{layer}");
                    names.push(format!("{layer}.layer_norm.weight"));
                    names.extend(linears.iter().map(|linear| format!("{layer}.{part}.{linear}.weight")));
                }
            }
        }
        names
    }
}
