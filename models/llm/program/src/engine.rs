//! Answers several requests at a time, each in a lane: one of llama.cpp's sequences.

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use eventlens_llm_wire::{Failure, LANES, Reply, Request};
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_sys_2::LLAMA_FLASH_ATTN_TYPE_DISABLED;

use crate::prompt::Vocabulary;
use crate::writer::{Step, Writer};

/// The tokens that all lanes hold between them.
const ROOM: usize = 8192;
const T5_ROOM: usize = 2048;
/// The most tokens in one call. T5's encoder must read a prompt in one.
const BATCH: usize = 1024;
/// For every token that it writes, llama.cpp's T5 projects all the prompts of the batch again, finished ones
/// too. So only short prompts gain from sharing one.
const T5_SHARED_TOKENS: usize = 128;

pub struct Engine<'m> {
    context: LlamaContext<'m>,
    vocabulary: Vocabulary<'m>,
    batch: LlamaBatch<'static>,
    /// What the model has read in each lane. It outlasts the request, for the next that begins alike.
    held: [Vec<LlamaToken>; LANES],
    /// The token that T5's decoder starts from. Other models have none.
    t5_start: Option<LlamaToken>,
    /// A recurrent state cannot be cut back to a prefix.
    can_share: bool,
    room: usize,
    /// The most tokens in one lane.
    longest: usize,
}

struct Job<'r> {
    index: usize,
    /// What T5's encoder reads.
    source: Vec<LlamaToken>,
    unread: Vec<LlamaToken>,
    /// The most tokens that its lane will hold.
    need: usize,
    writer: Writer<'r>,
}

type Lanes<'r> = [Option<Job<'r>>; LANES];

impl<'m> Engine<'m> {
    pub fn new(backend: &LlamaBackend, model: &'m LlamaModel, threads: u16) -> Result<Self> {
        let is_t5 = model.meta_val_str("general.architecture").is_ok_and(|name| name == "t5");
        let room = if is_t5 { T5_ROOM } else { ROOM };
        let mut settings = LlamaContextParams::default()
            .with_n_ctx(NonZeroU32::new(room as u32))
            .with_n_batch(BATCH as u32)
            .with_n_seq_max(LANES as u32)
            .with_kv_unified(true)
            .with_n_threads(threads.into())
            .with_n_threads_batch(threads.into());
        if is_t5 {
            settings = settings
                .with_n_ubatch(BATCH as u32)
                .with_flash_attention_policy(LLAMA_FLASH_ATTN_TYPE_DISABLED);
        }
        let start = [model.decode_start_token(), model.vocab().pad()].into_iter().find(|token| token.0 >= 0);
        Ok(Self {
            context: model
                .new_context(backend, settings)
                .context("there is too little memory for the model")?,
            vocabulary: Vocabulary::new(model)?,
            batch: LlamaBatch::new(BATCH, 1),
            held: Default::default(),
            t5_start: start.filter(|_| is_t5),
            can_share: !(is_t5 || model.is_recurrent() || model.is_hybrid()),
            room,
            longest: if is_t5 { room } else { room.min(model.n_ctx_train() as usize) },
        })
    }

    pub fn answer(&mut self, requests: &[Request], send: &mut impl FnMut(Reply) -> Result<()>) -> Result<()> {
        let mut lanes = Lanes::default();
        let mut has_begun = false;
        for (index, request) in requests.iter().enumerate() {
            let job = match self.job(index, request) {
                Ok(job) => job,
                Err(reply) => {
                    send(reply)?;
                    continue;
                }
            };
            let lane = loop {
                match self.lane_for(&job, &lanes, has_begun) {
                    Some(lane) => break lane,
                    None => self.step(&mut lanes, &mut has_begun, send)?,
                }
            };
            lanes[lane] = Some(job);
            self.read_prompt(lane, &mut lanes)?;
        }
        while lanes.iter().any(Option::is_some) {
            self.step(&mut lanes, &mut has_begun, send)?;
        }
        Ok(())
    }

    /// The work for a request, or its reply if the model is not needed.
    fn job<'r>(&self, index: usize, request: &'r Request) -> Result<Job<'r>, Reply> {
        let failed = |failure| Reply { index, outcome: Err(failure) };
        let prompt = self.vocabulary.prompt(&request.prompt).map_err(failed)?;
        let room_left = self.longest.saturating_sub(request.max_tokens);
        let limit = if self.t5_start.is_some() && room_left > 0 { BATCH } else { room_left };
        if prompt.len() > limit {
            return Err(failed(Failure::TooLong { tokens: prompt.len(), limit }));
        }
        let (source, mut unread) = match self.t5_start {
            Some(start) => (prompt, vec![start]),
            None => (Vec::new(), prompt),
        };
        let need = unread.len() + request.max_tokens;
        let mut writer = Writer::new(request);
        match writer.lead(&self.vocabulary) {
            Step::Read(lead) => unread.extend(lead),
            Step::Done(outcome) => return Err(Reply { index, outcome }),
        }
        Ok(Job { index, source, unread, need, writer })
    }

    /// A free lane, unless the job must wait for others to end.
    fn lane_for(&self, job: &Job, lanes: &Lanes, has_begun: bool) -> Option<usize> {
        let with_others =
            |size: fn(&Job) -> usize| size(job) + lanes.iter().flatten().map(size).sum::<usize>();
        let is_alone = lanes.iter().all(Option::is_none);
        let fits = match self.t5_start {
            Some(_) => !has_begun && with_others(|job| job.source.len()) <= T5_SHARED_TOKENS,
            None => true,
        };
        let has_room = fits && with_others(|job| job.need) <= self.room;
        lanes.iter().position(Option::is_none).filter(|_| is_alone || has_room)
    }

    /// Reads all but the last token of a new job's prompt, less any prefix that some lane has read already.
    fn read_prompt(&mut self, lane: usize, lanes: &mut Lanes) -> Result<()> {
        let Some(job) = &mut lanes[lane] else { return Ok(()) };
        let count = if self.t5_start.is_some() { 0 } else { job.unread.len() - 1 };
        let prompt: Vec<_> = job.unread.drain(..count).collect();
        let alike = |held: &Vec<_>| held.iter().zip(&prompt).take_while(|(a, b)| a == b).count();
        let donor = self.held.iter().map(alike).zip(0..).max().filter(|_| self.can_share);
        let (shared, donor) = donor.unwrap_or((0, lane));
        if donor == lane {
            self.forget(lane, shared)?;
        } else {
            self.forget(lane, 0)?;
            self.context.copy_kv_cache_seq(donor as i32, lane as i32, None, Some(shared as u32))?;
            self.held[lane] = prompt[..shared].to_vec();
        }
        for idle in (0..LANES).filter(|&other| lanes[other].is_none()) {
            self.forget(idle, 0)?;
        }
        for tokens in prompt[shared..].chunks(BATCH) {
            self.batch.clear();
            self.add(lane, tokens, false)?;
            self.context.decode(&mut self.batch)?;
        }
        Ok(())
    }

    /// Takes every job one token further.
    fn step(
        &mut self,
        lanes: &mut Lanes,
        has_begun: &mut bool,
        send: &mut impl FnMut(Reply) -> Result<()>,
    ) -> Result<()> {
        if self.t5_start.is_some() && !*has_begun {
            self.encode(lanes)?;
        }
        self.batch.clear();
        let mut last_tokens = [0; LANES];
        for (lane, job) in busy(lanes) {
            self.add(lane, &job.unread, true)?;
            last_tokens[lane] = self.batch.n_tokens() - 1;
        }
        self.context.decode(&mut self.batch)?;
        for (lane, last_token) in lanes.iter_mut().zip(last_tokens) {
            let Some(job) = lane else { continue };
            match job.writer.next(self.context.get_logits_ith(last_token), &self.vocabulary) {
                Step::Read(tokens) => job.unread = tokens,
                Step::Done(outcome) => {
                    send(Reply { index: job.index, outcome })?;
                    *lane = None;
                }
            }
        }
        *has_begun = lanes.iter().any(Option::is_some);
        Ok(())
    }

    fn encode(&mut self, lanes: &Lanes) -> Result<()> {
        self.batch.clear();
        for (lane, job) in busy(lanes) {
            self.batch.add_sequence(&job.source, lane as i32, true)?;
        }
        Ok(self.context.encode(&mut self.batch)?)
    }

    fn add(&mut self, lane: usize, tokens: &[LlamaToken], wants_next: bool) -> Result<()> {
        for (index, &token) in tokens.iter().enumerate() {
            let wants_next = wants_next && index + 1 == tokens.len();
            self.batch.add(token, self.held[lane].len() as i32, &[lane as i32], wants_next)?;
            self.held[lane].push(token);
        }
        Ok(())
    }

    /// Cuts a lane back to its first tokens.
    fn forget(&mut self, lane: usize, kept: usize) -> Result<()> {
        if self.held[lane].len() > kept {
            self.context.kv_cache_seq_rm(lane as i32, Some(kept as u32), None)?;
            self.held[lane].truncate(kept);
        }
        Ok(())
    }
}

fn busy<'a, 'r>(lanes: &'a Lanes<'r>) -> impl Iterator<Item = (usize, &'a Job<'r>)> {
    lanes.iter().enumerate().filter_map(|(lane, job)| Some((lane, job.as_ref()?)))
}
