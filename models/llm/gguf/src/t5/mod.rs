//! T5, Flan-T5 and mT5.

mod shape;

use eventlens_network::Result;
use eventlens_network::files::{BaseFiles, Weights};

pub use self::shape::Shape;
use crate::file::Gguf;
use crate::tokenizer;

pub(crate) fn add(gguf: &mut Gguf, files: &BaseFiles, weights: &Weights) -> Result<()> {
    let shape = Shape::read(&files.config)?;
    gguf.set("general.architecture", "t5");
    for (key, value) in [
        ("t5.context_length", 512),
        ("t5.embedding_length", shape.d_model),
        ("t5.feed_forward_length", shape.d_ff),
        ("t5.block_count", shape.layers("encoder")),
        ("t5.decoder_block_count", shape.layers("decoder")),
        ("t5.attention.head_count", shape.heads),
        ("t5.attention.key_length", shape.d_kv),
        ("t5.attention.value_length", shape.d_kv),
        ("t5.attention.relative_buckets_count", shape.relative_attention_num_buckets),
        ("t5.decoder_start_token_id", shape.start_piece),
        ("tokenizer.ggml.eos_token_id", shape.eos_token_id),
        ("tokenizer.ggml.padding_token_id", shape.pad_token_id),
    ] {
        gguf.set(key, value);
    }
    gguf.set("t5.attention.layer_norm_rms_epsilon", shape.norm_epsilon as f32);

    let embeddings = weights.merged("shared.weight")?;
    tokenizer::add_unigram(gguf, &files.tokenizer, embeddings.rows().len())?;
    gguf.matrix("token_embd.weight", &embeddings);
    let mut head = if weights.has("lm_head.weight") { weights.merged("lm_head.weight")? } else { embeddings };
    // The first T5 scales its last states, and llama.cpp does not.
    head.values.iter_mut().for_each(|value| *value *= shape.head().1 as f32);
    gguf.matrix("output.weight", &head);
    let own = ("SelfAttention", "attn");
    add_stack(gguf, weights, ("encoder", "enc"), shape.layers("encoder"), &[own])?;
    add_stack(
        gguf,
        weights,
        ("decoder", "dec"),
        shape.layers("decoder"),
        &[own, ("EncDecAttention", "cross_attn")],
    )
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
