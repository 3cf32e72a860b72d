//! One answer as it grows: which token comes next, and when it is done.

use eventlens_llm_wire::{Failure, Form, Outcome, Request, Sampling};
use llama_cpp_2::sampling::LlamaSampler;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token::data::LlamaTokenData;
use llama_cpp_2::token::data_array::LlamaTokenDataArray;

use crate::form::Answers;
use crate::prompt::Vocabulary;

/// Sampling draws from this many of the likeliest tokens.
const TOP_K: i32 = 40;

pub enum Step {
    /// Tokens for the model to read before it is asked again.
    Read(Vec<LlamaToken>),
    Done(Outcome),
}

pub struct Writer<'r> {
    /// The answer so far, or in a form the present line after its lead.
    written: Vec<u8>,
    tokens_left: usize,
    sampler: Option<LlamaSampler>,
    filling: Option<Filling<'r>>,
}

struct Filling<'r> {
    form: &'r Form,
    answers: Answers,
    lines: Vec<String>,
}

impl<'r> Writer<'r> {
    pub fn new(request: &'r Request) -> Self {
        let sampler = |Sampling { temperature, seed }| {
            // llama.cpp takes the largest seed to mean a random one.
            let draw = LlamaSampler::dist((seed % u64::from(u32::MAX)) as u32);
            LlamaSampler::chain_simple([LlamaSampler::top_k(TOP_K), LlamaSampler::temp(temperature), draw])
        };
        let filling = |form| Filling { form, answers: Answers::of(form), lines: Vec::new() };
        Self {
            written: Vec::new(),
            tokens_left: request.max_tokens,
            sampler: request.sampling.map(sampler),
            filling: request.form.as_ref().map(filling),
        }
    }

    /// What is written before the model has a choice: the lead of a form's next line.
    pub fn lead(&mut self, vocabulary: &Vocabulary) -> Step {
        let Some(Filling { form, lines, .. }) = &self.filling else { return Step::Read(Vec::new()) };
        match form.leads.get(lines.len()) {
            None => Step::Done(Ok(lines.join("\n"))),
            Some(lead) if lines.is_empty() => self.spend(vocabulary.tokens(lead)),
            Some(lead) => self.spend(vocabulary.tokens(&format!("\n{lead}"))),
        }
    }

    pub fn next(&mut self, logits: &[f32], vocabulary: &Vocabulary) -> Step {
        let is_form = self.filling.is_some();
        let ends = |token| vocabulary.is_end(token) || is_form && vocabulary.piece(token).starts_with(b"\n");
        let is_allowed = |token| match &self.filling {
            None => true,
            Some(Filling { answers, .. }) if ends(token) => answers.has(&self.written),
            Some(Filling { answers, .. }) => answers.allow(&self.written, vocabulary.piece(token)),
        };
        if let Some(token) = choose(logits, self.sampler.as_mut(), is_allowed).filter(|&token| !ends(token)) {
            self.written.extend(vocabulary.piece(token));
            return self.spend(vec![token]);
        }
        let written = std::mem::take(&mut self.written);
        let Some(Filling { form, answers, lines }) = &mut self.filling else {
            return Step::Done(Ok(String::from_utf8_lossy(&written).trim().to_owned()));
        };
        // A vocabulary that lacks a letter can leave the model in the middle of a word.
        let answer = answers.within(&written).map_or(form.refusal.as_str().into(), String::from_utf8_lossy);
        lines.push(format!("{} {}", form.leads[lines.len()], answer.trim_start()));
        self.lead(vocabulary)
    }

    fn spend(&mut self, tokens: Vec<LlamaToken>) -> Step {
        let Some(left) = self.tokens_left.checked_sub(tokens.len()) else {
            return Step::Done(Err(Failure::Unfinished));
        };
        self.tokens_left = left;
        Step::Read(tokens)
    }
}

fn choose(
    logits: &[f32],
    sampler: Option<&mut LlamaSampler>,
    is_allowed: impl Fn(LlamaToken) -> bool,
) -> Option<LlamaToken> {
    let scored = logits.iter().enumerate().map(|(token, &logit)| (LlamaToken(token as i32), logit));
    let Some(sampler) = sampler else {
        let mut best = (None, f32::NEG_INFINITY);
        for (token, logit) in scored {
            if logit > best.1 && is_allowed(token) {
                best = (Some(token), logit);
            }
        }
        return best.0;
    };
    let allowed = scored.filter(|&(token, _)| is_allowed(token));
    let candidates: Vec<_> = allowed.map(|(token, logit)| LlamaTokenData::new(token, logit, 0.0)).collect();
    if candidates.is_empty() {
        return None;
    }
    LlamaTokenDataArray::new(candidates, false).with_sampler(sampler).selected_token()
}
