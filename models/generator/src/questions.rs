//! A corpus's arguments as questions and answers, in the two ways of Uddin et al. (2024).

use std::collections::HashMap;
use std::io::Write;

use eventlens_events::corpus::{Corpus, Format, LabelledDocument, LabelledEvent};
use eventlens_events::ontology::Role;
use eventlens_events::{CharSpan, Document, Ontology, WordSpan};
use serde::Serialize;

/// On each side of the trigger's sentence, as in RAMS.
const SENTENCES_AROUND: usize = 2;

/// A SQuAD 2 file.
#[derive(Serialize)]
pub struct Questions {
    version: &'static str,
    data: Vec<Article>,
    /// How many arguments lie outside their event's passage.
    #[serde(skip)]
    pub out_of_reach: usize,
}

#[derive(Serialize)]
struct Article {
    title: String,
    paragraphs: Vec<Paragraph>,
}

#[derive(Serialize)]
struct Paragraph {
    context: String,
    qas: Vec<Pair>,
}

#[derive(Serialize)]
struct Pair {
    id: String,
    question: String,
    answers: Vec<Answer>,
    is_impossible: bool,
}

#[derive(Serialize)]
pub struct Answer {
    pub text: String,
    answer_start: usize,
}

impl Answer {
    /// Its place in its passage.
    pub fn span(&self) -> CharSpan {
        CharSpan::new(0, self.text.chars().count()).after(self.answer_start)
    }
}

/// A question with the arguments that answer it.
type Asked = (String, Vec<CharSpan>);

impl Questions {
    /// One question for each role of each event, with or without an answer.
    pub fn from_templates(corpus: &Corpus, ontology: &Ontology) -> Self {
        let roles: HashMap<_, _> = ontology.types.iter().map(|it| (&it.name, &it.roles[..])).collect();
        Self::new(corpus, "template", |event, trigger| {
            let known = roles.get(&event.event_type).copied().unwrap_or_default();
            let arguments = || event.arguments.iter().flatten();
            // In QA-SRL, a question that nobody asked may still have an answer.
            let is_labelled = |role: &&String| {
                corpus.format != Format::QaSrl
                    && event.labelled_roles.as_ref().is_none_or(|it| it.contains(role))
            };
            let mut names = Vec::from_iter(known.iter().map(|role| &role.name).filter(is_labelled));
            for argument in arguments() {
                if !names.contains(&&argument.role) {
                    names.push(&argument.role);
                }
            }
            let ask = |name: &String| {
                let unlisted =
                    || Role { name: name.clone(), question: name.clone(), from: Default::default() };
                let role = known.iter().find(|role| role.name == *name).cloned().unwrap_or_else(unlisted);
                let answers = arguments().filter(|it| it.role == *name).map(|it| it.span);
                (role.template_question(trigger), answers.collect())
            };
            names.into_iter().map(ask).collect()
        })
    }

    /// One question for each argument. `write` is given each passage with its answer, and gives the
    /// questions in the same order. Where it has none, the argument is left out.
    pub fn generated<E>(
        corpus: &Corpus,
        write: impl FnOnce(Vec<(&str, &Answer)>) -> Result<Vec<Option<String>>, E>,
    ) -> Result<Self, E> {
        let mut file = Self::new(corpus, "generated", |event, _| {
            event.arguments.iter().flatten().map(|it| (String::new(), vec![it.span])).collect()
        });
        let paragraphs = file.data.iter().flat_map(|article| &article.paragraphs);
        let wanted = paragraphs.flat_map(|it| it.qas.iter().map(|pair| (&*it.context, &pair.answers[0])));
        let mut written = write(wanted.collect())?.into_iter();
        for paragraph in file.data.iter_mut().flat_map(|article| &mut article.paragraphs) {
            paragraph.qas.retain_mut(|pair| written.next().flatten().map(|it| pair.question = it).is_some());
        }
        Ok(file.without_empty_parts())
    }

    pub fn count(&self) -> usize {
        self.data.iter().flat_map(|article| &article.paragraphs).map(|paragraph| paragraph.qas.len()).sum()
    }

    pub fn write(&self, mut out: impl Write) -> std::io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        writeln!(out).and_then(|()| out.flush())
    }

    fn new(corpus: &Corpus, method: &str, ask: impl Fn(&LabelledEvent, &str) -> Vec<Asked>) -> Self {
        let mut file = Self { version: "v2.0", data: Vec::new(), out_of_reach: 0 };
        for (number, labelled) in corpus.documents.iter().enumerate() {
            let document = Document::new(labelled.text.as_str());
            let text = |span| document.bytes_of_chars(span).map_or("", |it| &labelled.text[it.range()]);
            let mut paragraphs = Vec::new();
            for (index, event) in labelled.events.iter().enumerate().filter(|(_, it)| it.arguments.is_some())
            {
                let passage = passage(corpus.format, labelled, &document, event.trigger);
                let mut qas = Vec::new();
                for (question, spans) in ask(event, text(event.trigger)) {
                    let within = spans.iter().filter(|&&span| passage.covers(span));
                    let answers = Vec::from_iter(within.map(|&span| Answer {
                        text: text(span).into(),
                        answer_start: span.start - passage.start,
                    }));
                    file.out_of_reach += spans.len() - answers.len();
                    // A role whose answer is elsewhere must not be taught as having none.
                    if spans.is_empty() || !answers.is_empty() {
                        let id = format!("{}-{method}-{number}-{index}-{}", labelled.id, qas.len());
                        qas.push(Pair { id, question, answers, is_impossible: spans.is_empty() });
                    }
                }
                paragraphs.push(Paragraph { context: text(passage).into(), qas });
            }
            file.data.push(Article { title: labelled.id.clone(), paragraphs });
        }
        file.without_empty_parts()
    }

    fn without_empty_parts(mut self) -> Self {
        self.data.retain_mut(|article| {
            article.paragraphs.retain(|paragraph| !paragraph.qas.is_empty());
            !article.paragraphs.is_empty()
        });
        self
    }
}

/// The five sentences around a trigger. A record of RAMS is those already.
fn passage(format: Format, labelled: &LabelledDocument, document: &Document, trigger: CharSpan) -> CharSpan {
    let Some(words) = document.words_of_chars(trigger).filter(|_| format != Format::Rams) else {
        return CharSpan::new(0, labelled.text.chars().count());
    };
    let sentences = document.sentences();
    let own = sentences.partition_point(|sentence| sentence.end <= words.start);
    let last = (own + SENTENCES_AROUND).min(sentences.len() - 1);
    document
        .mention(WordSpan::new(sentences[own.saturating_sub(SENTENCES_AROUND)].start, sentences[last].end))
        .span()
}
