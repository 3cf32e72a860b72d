//! The loss. It skips whatever a corpus does not label.

use eventlens_events::{Modality, WordSpan};
use eventlens_network::input::LONGEST_ARGUMENT;
use eventlens_network::layers::{SpanScores, TriggerScores};
use tch::{Kind, Reduction, Tensor};

use super::{Hardware, IMPOSSIBLE, Scores};
use crate::data::{Asked, Batch, WordLabel};

/// About one word in this many is a trigger. Dividing by it puts both losses at "per labelled thing".
pub(super) const WORDS_PER_TRIGGER: f64 = 25.0;

/// Whether a trigger continues and its modality matter less than finding it.
pub(super) const DETAIL_WEIGHT: f64 = 0.5;

pub fn loss(scores: &Scores, batch: &Batch, hardware: Hardware) -> Tensor {
    let triggers = scores.triggers.iter().map(|scores| trigger_loss(scores, batch, hardware));
    triggers.chain(scores.spans.iter().map(|scores| span_loss(scores, &batch.asked, hardware))).sum()
}

fn trigger_loss(scores: &TriggerScores<Tensor>, batch: &Batch, hardware: Hardware) -> Tensor {
    const UNLABELLED: usize = Modality::ALL.len();
    let labels = || batch.searched.iter().flat_map(|searched| searched.labels);
    let choices = 1 + batch.types.len();
    let mut wrong = Vec::new();
    let (mut continuations, mut modalities) = (Vec::new(), Vec::new());
    for (word, label) in labels().enumerate() {
        let row = wrong.len();
        wrong.resize(row + choices, !matches!(label, WordLabel::Unknown));
        let mut stated = None;
        match label {
            WordLabel::Unknown => {}
            WordLabel::NoEvent => wrong[row] = false,
            WordLabel::Trigger { one_of, continues, modality } => {
                let columns = batch.types.iter().zip(&mut wrong[row + 1..]);
                columns.for_each(|((event_type, _), wrong)| *wrong = !one_of.contains(event_type));
                continuations.push((word, if *continues { 1.0 } else { -1.0 }));
                stated = Modality::ALL.iter().position(|known| Some(*known) == *modality);
            }
        }
        modalities.push(stated.unwrap_or(UNLABELLED));
    }
    let words = modalities.len() as f64;
    let odds = with_none(&scores.types.squeeze_dim(0));
    let wrong = Tensor::from_slice(&wrong).to(hardware.device).view_as(&odds);
    let finding = odds.logsumexp(1, false) - odds.masked_fill(&wrong, IMPOSSIBLE).logsumexp(1, false);

    let (triggers, signs): (Vec<_>, Vec<f32>) = continuations.into_iter().unzip();
    let continues = scores.continues.view(-1).index_select(0, &hardware.integers(triggers));
    let continuing = -(continues * hardware.floats(&signs, &[signs.len()])).log_sigmoid().sum(None);
    let (odds, wanted) = (scores.modalities.squeeze_dim(0), hardware.integers(modalities));
    let modality = odds.cross_entropy_loss::<Tensor>(&wanted, None, Reduction::Sum, UNLABELLED as i64, 0.0);
    (finding.sum(None) + (continuing + modality) * DETAIL_WEIGHT)
        / (words / WORDS_PER_TRIGGER).max(signs.len() as f64)
}

/// Each argument must beat "no answer" and every span that is not an argument. "No answer" must beat
/// every span that touches no argument, which lets a role have several arguments or none.
fn span_loss(scores: &SpanScores<Tensor>, asked: &[Asked], hardware: Hardware) -> Tensor {
    let size = scores.starts.size();
    let (roles, words) = (size[1] as usize, size[2] as usize);
    let spans = words * LONGEST_ARGUMENT;
    let (mut labelled, mut gold, mut covered) = (Vec::new(), Vec::new(), Vec::new());
    for (index, asked) in asked.iter().enumerate() {
        for (role, answers) in asked.answers.iter().enumerate() {
            let Some(answers) = answers.as_ref().and_then(|answers| within_window(answers, asked)) else {
                continue;
            };
            gold.extend(
                answers.iter().map(|it| labelled.len() * spans + it.start * LONGEST_ARGUMENT + it.len() - 1),
            );
            covered
                .extend((0..words).map(|word| answers.iter().any(|it| it.range().contains(&word)) as usize));
            labelled.push(index * roles + role);
        }
    }
    let count = labelled.len().max(1) as f64;
    let gold_rows = hardware.integers(gold.iter().map(|at| at / spans));
    let (labelled, gold) = (hardware.integers(labelled), hardware.integers(gold));

    let odds = span_odds(scores, asked, hardware).index_select(0, &labelled);
    let others =
        with_none(&odds.flatten(0, 1).index_fill(0, &gold, IMPOSSIBLE).view_as(&odds)).logsumexp(1, false);
    let finding = (others.index_select(0, &gold_rows) - odds.flatten(0, 1).index_select(0, &gold)).softplus();

    let touches = band(&hardware.integers(covered).view([-1, words as i64])).cumsum(2, Kind::Float).gt(0.0);
    let refusing = with_none(&odds.masked_fill(&touches.flatten(1, 2), IMPOSSIBLE)).logsumexp(1, false);
    (finding.sum(None) + refusing.sum(None)) / count
}

/// The answers that lie in the window, counted from its start. `None` if one of them is a span that
/// the model cannot give, since "no answer" would then be the wrong lesson.
fn within_window(answers: &[WordSpan], asked: &Asked) -> Option<Vec<WordSpan>> {
    let window = &asked.window;
    let inside = answers.iter().filter(|answer| window.words.overlaps(**answer));
    let relative = inside.map(|answer| {
        let start = answer.start.checked_sub(window.words.start)?;
        (answer.len() <= window.reach[start]).then_some(WordSpan::new(start, start + answer.len()))
    });
    relative.collect()
}

/// For each role of each window, the log odds of every span, by first word and then by length.
pub(super) fn span_odds(scores: &SpanScores<Tensor>, asked: &[Asked], hardware: Hardware) -> Tensor {
    let words = scores.starts.size()[2] as usize;
    let lasts = (0..words).flat_map(|first| (first..).take(LONGEST_ARGUMENT).map(|last| last.min(words - 1)));
    let lasts =
        hardware.integers(lasts).view([1, words as i64, -1]).expand([asked.len() as i64, -1, -1], false);
    let pairs = scores.pairs.gather(2, &lasts, false);
    let reach = hardware.padded(asked.iter().map(|it| it.window.reach.iter().copied()), words);
    let pairs =
        pairs.masked_fill(&reach.unsqueeze(2).le_tensor(&hardware.integers(0..LONGEST_ARGUMENT)), IMPOSSIBLE);
    let odds =
        scores.starts.unsqueeze(3) + band(&scores.ends) + pairs.unsqueeze(1) + scores.lengths.unsqueeze(2);
    odds.flatten(2, 3).flatten(0, 1)
}

/// Adds a dimension that holds, for each word, the values of the words from there on.
fn band(by_word: &Tensor) -> Tensor {
    let longest = LONGEST_ARGUMENT as i64;
    by_word.constant_pad_nd([0, longest - 1]).unfold(-1, longest, 1)
}

/// Puts "none", whose log odds are 0, before each row's choices.
pub(super) fn with_none(odds: &Tensor) -> Tensor {
    odds.constant_pad_nd([1, 0])
}
