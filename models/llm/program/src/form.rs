//! What may be written on a line of a form.

use eventlens_llm_wire::Form;

/// Every allowed answer with a space before it, sorted.
pub struct Answers(Vec<Vec<u8>>);

impl Answers {
    pub fn of(form: &Form) -> Self {
        let mut all = vec![format!(" {}", form.refusal).into_bytes()];
        for sentence in &form.sentences {
            for start in 0..sentence.len() {
                let mut span = String::new();
                for word in sentence[start..].iter().take(form.longest) {
                    span.push_str(word);
                    all.push(format!(" {}", span.trim_start()).into_bytes());
                }
            }
        }
        all.sort_unstable();
        Self(all)
    }

    /// Whether some answer begins with `written` and then `piece`.
    pub fn allow(&self, written: &[u8], piece: &[u8]) -> bool {
        let both = [written, piece].concat();
        let next = self.0.get(self.0.partition_point(|answer| *answer < both));
        !piece.is_empty() && next.is_some_and(|answer| answer.starts_with(&both))
    }

    pub fn has(&self, written: &[u8]) -> bool {
        self.0.binary_search_by(|answer| answer[..].cmp(written)).is_ok()
    }

    /// The longest answer that `written` begins with.
    pub fn within<'a>(&self, written: &'a [u8]) -> Option<&'a [u8]> {
        (0..=written.len()).rev().map(|end| &written[..end]).find(|start| self.has(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_whole_words_of_one_sentence_or_the_refusal() {
        let sentences = [&["Kabul", "'s", " mayor", " left"][..], &[" Zoë", " came"]];
        let sentences = sentences.map(|words| words.iter().map(ToString::to_string).collect()).into();
        let answers =
            Answers::of(&Form { leads: vec![], sentences, longest: 3, refusal: "No answer".into() });
        for whole in [" Kabul", " Kabul's mayor", " Zoë came", " No answer"] {
            assert!(answers.has(whole.as_bytes()), "{whole}");
        }
        for other in ["", " Kab", " left Zoë", " Kabul's mayor left", " No", " Herat"] {
            assert!(!answers.has(other.as_bytes()), "{other}");
        }
        assert!(answers.allow(b" Kab", b"ul's m") && answers.allow(b" Zo", &"ë".as_bytes()[..1]));
        assert!(!answers.allow(b" Kab", b" mayor") && !answers.allow(b" Kab", b""));
        assert_eq!(answers.within(b" Kabul's may"), Some(&b" Kabul's"[..]));
        assert_eq!(answers.within(b" Zo"), None);
    }
}
