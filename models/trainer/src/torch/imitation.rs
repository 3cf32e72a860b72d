//! The loss on taught text: how far the model's probabilities are from its teachers'.

use eventlens_network::input::LONGEST_ARGUMENT;
use eventlens_network::layers::{SpanScores, TriggerScores};
use tch::{Reduction, Tensor};

use super::loss::{DETAIL_WEIGHT, WORDS_PER_TRIGGER, span_odds, with_none};
use super::{Hardware, IMPOSSIBLE, Scores};
use crate::data::{Asked, Batch};

pub fn imitation_loss(own: &Scores, wanted: &Scores, batch: &Batch, hardware: Hardware) -> Tensor {
    let triggers = own.triggers.iter().zip(&wanted.triggers).map(|(own, wanted)| trigger_loss(own, wanted));
    let spans = own.spans.iter().zip(&wanted.spans);
    triggers.chain(spans.map(|(own, wanted)| span_loss([own, wanted], &batch.asked, hardware))).sum()
}

fn trigger_loss(own: &TriggerScores<Tensor>, wanted: &TriggerScores<Tensor>) -> Tensor {
    let finding = divergence(&with_none(&own.types), &with_none(&wanted.types));
    let details = divergence(&with_none(&own.continues), &with_none(&wanted.continues))
        + divergence(&own.modalities, &wanted.modalities);
    let is_trigger = wanted.types.logsumexp(-1, false).sigmoid();
    (finding + details * is_trigger * DETAIL_WEIGHT).mean(None) * WORDS_PER_TRIGGER
}

/// As in decoding: a role's best answer, and then the best of the spans that do not touch it.
fn span_loss(scores: [&SpanScores<Tensor>; 2], asked: &[Asked], hardware: Hardware) -> Tensor {
    let (size, longest) = (scores[0].starts.size(), LONGEST_ARGUMENT as i64);
    let roles =
        asked.iter().enumerate().flat_map(|(at, it)| (at * size[1] as usize..).take(it.answers.len()));
    let roles = hardware.integers(roles);
    let [own, wanted] = scores.map(|scores| span_odds(scores, asked, hardware).index_select(0, &roles));

    let ends = |spans: Tensor| {
        let first = spans.floor_divide_scalar(longest);
        (&first + spans.remainder(longest), first)
    };
    let (lasts, firsts) = ends(hardware.integers(0..size[2] as usize * LONGEST_ARGUMENT).unsqueeze(0));
    let (best_last, best_first) = ends(wanted.argmax(1, true));
    let touches = firsts.le_tensor(&best_last).logical_and(&lasts.ge_tensor(&best_first));
    let others = |odds: &Tensor| with_none(&odds.masked_fill(&touches, IMPOSSIBLE));
    (divergence(&with_none(&own), &with_none(&wanted)) + divergence(&others(&own), &others(&wanted)))
        .mean(None)
}

/// The Kullback-Leibler divergence of each row of log odds from the wanted one.
fn divergence(own: &Tensor, wanted: &Tensor) -> Tensor {
    let [own, wanted] = [own, wanted].map(|odds| odds.log_softmax(-1, None));
    own.kl_div(&wanted, Reduction::None, true).sum_dim_intlist(-1, false, None)
}
