//! Models of the Llama architecture, such as SmolLM2.

use std::path::{Path, PathBuf};

use eventlens_network::files::{Array, BaseFiles, Weights};
use eventlens_network::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::file::Gguf;
use crate::{read_json, tokenizer, unsupported};

#[derive(Deserialize)]
struct Config {
    hidden_size: u32,
    intermediate_size: u32,
    num_hidden_layers: u32,
    num_attention_heads: u32,
    num_key_value_heads: Option<u32>,
    head_dim: Option<u32>,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    bos_token_id: u32,
    eos_token_id: u32,
    #[serde(flatten)]
    rope: Rope,
    rope_scaling: Option<Value>,
    /// Where `transformers` 5 keeps them.
    rope_parameters: Option<Rope>,
}

#[derive(Deserialize)]
struct Rope {
    rope_theta: Option<f32>,
    rope_type: Option<String>,
}

/// The template in `tokenizer_config.json`, or else the one in a file of its own.
pub fn chat_template(settings: &Path, apart: impl FnOnce() -> Option<PathBuf>) -> Result<Option<String>> {
    let within = read_json::<Value>(settings)?["chat_template"].as_str().map(Into::into);
    Ok(within.or_else(|| std::fs::read_to_string(apart()?).ok()))
}

pub fn add(gguf: &mut Gguf, files: &BaseFiles, weights: &Weights, template: Option<&str>) -> Result<()> {
    let config: Config = read_json(&files.config)?;
    let rope = config.rope_parameters.unwrap_or(config.rope);
    let is_scaled = config.rope_scaling.is_some() || rope.rope_type.is_some_and(|kind| kind != "default");
    let has = |name| weights.has(&format!("model.layers.0.{name}"));
    if is_scaled || has("self_attn.q_proj.bias") || has("mlp.up_proj.bias") {
        return Err(unsupported(&files.config, "a Llama with scaled positions or with biases"));
    }
    let heads = config.num_attention_heads;
    let head_width = config.head_dim.unwrap_or(config.hidden_size / heads.max(1));
    gguf.set("general.architecture", "llama");
    for (key, value) in [
        ("llama.context_length", config.max_position_embeddings),
        ("llama.embedding_length", config.hidden_size),
        ("llama.feed_forward_length", config.intermediate_size),
        ("llama.block_count", config.num_hidden_layers),
        ("llama.attention.head_count", heads),
        ("llama.attention.head_count_kv", config.num_key_value_heads.unwrap_or(heads)),
        ("llama.attention.key_length", head_width),
        ("llama.attention.value_length", head_width),
        ("llama.rope.dimension_count", head_width),
        ("tokenizer.ggml.bos_token_id", config.bos_token_id),
        ("tokenizer.ggml.eos_token_id", config.eos_token_id),
    ] {
        gguf.set(key, value);
    }
    gguf.set("llama.attention.layer_norm_rms_epsilon", config.rms_norm_eps);
    gguf.set("llama.rope.freq_base", rope.rope_theta.unwrap_or(10_000.0));
    if let Some(template) = template {
        gguf.set("tokenizer.chat_template", template);
    }

    let embeddings = weights.merged("model.embed_tokens.weight")?;
    tokenizer::add_bpe(gguf, &files.tokenizer, embeddings.rows().len())?;
    gguf.matrix("token_embd.weight", &embeddings);
    if weights.has("lm_head.weight") {
        gguf.matrix("output.weight", &weights.merged("lm_head.weight")?);
    }
    gguf.exact("output_norm.weight", &weights.merged("model.norm.weight")?);
    for layer in 0..config.num_hidden_layers {
        let read = |name| weights.merged(&format!("model.layers.{layer}.{name}.weight"));
        let target = |name| format!("blk.{layer}.{name}.weight");
        for (theirs, ours) in [("input_layernorm", "attn_norm"), ("post_attention_layernorm", "ffn_norm")] {
            gguf.exact(&target(ours), &read(theirs)?);
        }
        for (theirs, ours) in [("self_attn.q_proj", "attn_q"), ("self_attn.k_proj", "attn_k")] {
            gguf.matrix(&target(ours), &interleaved(&read(theirs)?, head_width as usize)?);
        }
        for (theirs, ours) in [
            ("self_attn.v_proj", "attn_v"),
            ("self_attn.o_proj", "attn_output"),
            ("mlp.gate_proj", "ffn_gate"),
            ("mlp.up_proj", "ffn_up"),
            ("mlp.down_proj", "ffn_down"),
        ] {
            gguf.matrix(&target(ours), &read(theirs)?);
        }
    }
    Ok(())
}

/// `transformers` rotates the first half of a head against its second half, and llama.cpp rotates neighbours.
fn interleaved(matrix: &Array, head_width: usize) -> Result<Array> {
    let rows = matrix.rows().len();
    if !rows.is_multiple_of(head_width) || !head_width.is_multiple_of(2) {
        return Err(Error::Weights(format!("{rows} rows are not heads of width {head_width}")));
    }
    let source = |row: usize| row - row % head_width + row % head_width / 2 + row % 2 * head_width / 2;
    let values = (0..rows).flat_map(|row| matrix.row(source(row))).copied().collect();
    Ok(Array { shape: matrix.shape.clone(), values })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_halves_of_each_head_are_interleaved() {
        let matrix = Array { shape: vec![8, 1], values: (0..8u8).map(f32::from).collect() };
        assert_eq!(interleaved(&matrix, 4).unwrap().values, [0., 2., 1., 3., 4., 6., 5., 7.]);
        assert!(interleaved(&matrix, 6).is_err());
    }
}
