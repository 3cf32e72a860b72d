//! A T5 model's dimensions, from its `config.json`, and the names of its tensors.

use std::path::Path;

use eventlens_events::Mistake;
use eventlens_events::mistake::read_text;
use serde::Deserialize;

/// The distance of the last position bucket, which is fixed in llama.cpp.
const FARTHEST: usize = 128;

#[derive(Clone, Debug, Deserialize)]
pub struct Shape {
    #[serde(rename = "num_heads")]
    pub heads: i64,
    #[serde(rename = "layer_norm_epsilon")]
    pub norm_epsilon: f64,
    #[serde(rename = "decoder_start_token_id", default)]
    pub start_piece: u32,
    model_type: String,
    d_model: usize,
    num_layers: usize,
    num_decoder_layers: Option<usize>,
    feed_forward_proj: Option<String>,
    relative_attention_num_buckets: usize,
    relative_attention_max_distance: Option<usize>,
    tie_word_embeddings: Option<bool>,
}

impl Shape {
    pub const WORDS: &str = "shared.weight";
    pub const CROSS_ATTENTION: &str = "EncDecAttention";
    pub const FEED_FORWARD: &str = "DenseReluDense";
    const SELF_ATTENTION: &str = "SelfAttention";

    pub fn read(path: &Path) -> Result<Self, Mistake> {
        let shape = serde_json::from_str::<Self>(&read_text(path)?).ok().filter(|shape| {
            matches!(&*shape.model_type, "t5" | "mt5")
                && matches!(shape.feed_forward_proj.as_deref(), None | Some("relu" | "gated-gelu"))
                && shape.relative_attention_max_distance.is_none_or(|distance| distance == FARTHEST)
        });
        shape.ok_or_else(|| {
            Mistake::new(path.display(), "this kind of model cannot be a generator")
                .help("use T5, Flan-T5 or mT5")
        })
    }

    pub fn layers(&self, stack: &str) -> usize {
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
        match self.tie_word_embeddings.unwrap_or(self.model_type == "t5") {
            true => (Self::WORDS, (self.d_model as f64).sqrt().recip()),
            false => ("lm_head.weight", 1.0),
        }
    }

    /// The row of the position table for a key that is `distance` pieces after its query. Near
    /// distances have a row each, and far ones share rows on a logarithmic scale.
    pub fn bucket(&self, distance: i64, is_causal: bool) -> usize {
        let rows = self.relative_attention_num_buckets / if is_causal { 1 } else { 2 };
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
