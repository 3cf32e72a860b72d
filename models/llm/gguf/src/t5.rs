//! T5, Flan-T5 and mT5.

use eventlens_network::Result;
use eventlens_network::files::{BaseFiles, Weights};
use serde::Deserialize;

use crate::file::Gguf;
use crate::{read_json, tokenizer, unsupported};

/// With the defaults of `transformers`, which leaves those out of the file.
#[derive(Deserialize)]
#[serde(default)]
struct Config {
    model_type: String,
    d_model: u32,
    d_ff: u32,
    d_kv: u32,
    num_heads: u32,
    num_layers: u32,
    num_decoder_layers: Option<u32>,
    layer_norm_epsilon: f32,
    relative_attention_num_buckets: u32,
    relative_attention_max_distance: u32,
    feed_forward_proj: Option<String>,
    tie_word_embeddings: Option<bool>,
    scale_decoder_outputs: Option<bool>,
    decoder_start_token_id: u32,
    eos_token_id: u32,
    pad_token_id: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: String::new(),
            d_model: 512,
            d_ff: 2048,
            d_kv: 64,
            num_heads: 8,
            num_layers: 6,
            num_decoder_layers: None,
            layer_norm_epsilon: 1e-6,
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: FARTHEST,
            feed_forward_proj: None,
            tie_word_embeddings: None,
            scale_decoder_outputs: None,
            decoder_start_token_id: 0,
            eos_token_id: 1,
            pad_token_id: 0,
        }
    }
}

/// The distance of the last position bucket, which is fixed in llama.cpp.
const FARTHEST: u32 = 128;

pub fn add(gguf: &mut Gguf, files: &BaseFiles, weights: &Weights) -> Result<()> {
    let config: Config = read_json(&files.config)?;
    let is_usual = matches!(config.feed_forward_proj.as_deref(), None | Some("relu" | "gated-gelu"));
    if !is_usual || config.relative_attention_max_distance != FARTHEST {
        return Err(unsupported(&files.config, "a T5 with this activation or these position buckets"));
    }
    let decoder_layers = config.num_decoder_layers.unwrap_or(config.num_layers);
    gguf.set("general.architecture", "t5");
    for (key, value) in [
        ("t5.context_length", 512),
        ("t5.embedding_length", config.d_model),
        ("t5.feed_forward_length", config.d_ff),
        ("t5.block_count", config.num_layers),
        ("t5.decoder_block_count", decoder_layers),
        ("t5.attention.head_count", config.num_heads),
        ("t5.attention.key_length", config.d_kv),
        ("t5.attention.value_length", config.d_kv),
        ("t5.attention.relative_buckets_count", config.relative_attention_num_buckets),
        ("t5.decoder_start_token_id", config.decoder_start_token_id),
        ("tokenizer.ggml.eos_token_id", config.eos_token_id),
        ("tokenizer.ggml.padding_token_id", config.pad_token_id),
    ] {
        gguf.set(key, value);
    }
    gguf.set("t5.attention.layer_norm_rms_epsilon", config.layer_norm_epsilon);

    let embeddings = weights.merged("shared.weight")?;
    tokenizer::add_unigram(gguf, &files.tokenizer, embeddings.rows().len())?;
    gguf.matrix("token_embd.weight", &embeddings);
    let mut head = if weights.has("lm_head.weight") { weights.merged("lm_head.weight")? } else { embeddings };
    // The first T5 scales its last states, and llama.cpp does not.
    if config.model_type == "t5" && config.scale_decoder_outputs.or(config.tie_word_embeddings) != Some(false)
    {
        head.values.iter_mut().for_each(|value| *value /= (config.d_model as f32).sqrt());
    }
    gguf.matrix("output.weight", &head);
    let own = ("SelfAttention", "attn");
    add_stack(gguf, weights, ("encoder", "enc"), config.num_layers, &[own])?;
    add_stack(gguf, weights, ("decoder", "dec"), decoder_layers, &[own, ("EncDecAttention", "cross_attn")])
}

/// Each pair is a name in Hugging Face's files and the name in llama.cpp.
fn add_stack(
    gguf: &mut Gguf,
    weights: &Weights,
    (stack, short): (&str, &str),
    layers: u32,
    attentions: &[(&str, &str)],
) -> Result<()> {
    let read = |name: String| weights.merged(&format!("{stack}.{name}.weight"));
    gguf.exact(&format!("{short}.output_norm.weight"), &read("final_layer_norm".into())?);
    let distances = read("block.0.layer.0.SelfAttention.relative_attention_bias".into())?;
    gguf.exact(&format!("{short}.blk.0.attn_rel_b.weight"), &distances);
    let is_gated = weights.has("encoder.block.0.layer.1.DenseReluDense.wi_0.weight");
    let inputs: &[_] = if is_gated { &[("wi_0", "gate"), ("wi_1", "up")] } else { &[("wi", "up")] };
    let feed_forward = [inputs, &[("wo", "down")]].concat();
    let attention = ["q", "k", "v", "o"].map(|name| (name, name));
    for layer in 0..layers {
        let parts = attentions.iter().map(|&names| (names, &attention[..]));
        for (place, ((from, to), matrices)) in
            parts.chain([(("DenseReluDense", "ffn"), &feed_forward[..])]).enumerate()
        {
            let (part, target) =
                (format!("block.{layer}.layer.{place}"), format!("{short}.blk.{layer}.{to}"));
            gguf.exact(&format!("{target}_norm.weight"), &read(format!("{part}.layer_norm"))?);
            for (theirs, ours) in matrices {
                gguf.matrix(&format!("{target}_{ours}.weight"), &read(format!("{part}.{from}.{theirs}"))?);
            }
        }
    }
    Ok(())
}
