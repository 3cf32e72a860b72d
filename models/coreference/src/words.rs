//! The few English words that the resolver knows.

use std::collections::HashSet;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gender {
    Male,
    Female,
}

/// Whether a word is in a list, whatever its case and full stop.
macro_rules! among {
    ($word:expr, $list:expr $(,)?) => {{
        static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| $list.split(' ').collect());
        match $word.trim_end_matches('.') {
            word if word.bytes().any(|it| it.is_ascii_uppercase()) => {
                WORDS.contains(&*word.to_ascii_lowercase())
            }
            word => WORDS.contains(word),
        }
    }};
}

/// Whether a word has a capital letter that its place in the sentence is not the only reason for.
pub fn is_capitalised(word: &str) -> bool {
    const COMMON: &str = "a about according after against all also although among an and another around as \
        at because before behind between both but by can could despite did does during earlier even \
        following for former from had has he her here his how however i if in inside instead is it its just \
        last later like many meanwhile more most my no not now on once one only or other our outside over \
        perhaps she should since so some still that the their then there these they this those though three \
        to today two under unlike until was we what when where whether which while who why with without \
        would yesterday yet you";
    let is_acronym = || word.len() > 1 && !word.contains(char::is_lowercase);
    word.starts_with(char::is_uppercase) && (is_acronym() || !among!(word, COMMON))
}

pub fn is_date(word: &str) -> bool {
    among!(
        word,
        "monday tuesday wednesday thursday friday saturday sunday january february march april may june july \
         august september october november december jan feb aug sep sept oct nov dec",
    )
}

/// What stands before a person's name.
pub fn is_title(word: &str) -> bool {
    among!(
        word,
        "mr mrs ms miss dr prof professor sir lady lord king queen prince princess pope president minister \
         chancellor premier secretary senator sen rep governor gov mayor judge ambassador general gen colonel col \
         lieutenant lt major maj captain capt sergeant sgt admiral adm commander chief commissioner director \
         chairman chairwoman sheriff officer attorney prosecutor spokesman spokeswoman spokesperson leader sheikh \
         mullah vice prime",
    )
}

pub fn gender_of_title(word: &str) -> Option<Gender> {
    let male = among!(word, "mr sir lord king prince pope chairman spokesman sheikh mullah");
    let female = || among!(word, "mrs ms miss lady queen princess chairwoman spokeswoman");
    male.then_some(Gender::Male).or_else(|| female().then_some(Gender::Female))
}

pub fn gender_of_pronoun(word: &str) -> Option<Gender> {
    let male = among!(word, "he him his himself").then_some(Gender::Male);
    male.or_else(|| among!(word, "she her hers herself").then_some(Gender::Female))
}

/// Those that may be given a name.
pub fn is_pronoun(word: &str) -> bool {
    gender_of_pronoun(word).is_some() || among!(word, "who whom whose it its they their i me my")
}

/// One person who is not named, and whom a pronoun could mean.
pub fn is_person(word: &str) -> bool {
    is_title(word)
        || among!(
            word,
            "man woman boy girl child teenager father mother son daughter brother sister husband wife friend \
             official soldier policeman suspect attacker bomber gunman driver victim witness resident lawyer doctor \
             candidate nominee person someone source student worker",
        )
}

/// What may stand in lower case inside a name.
pub fn is_particle(word: &str) -> bool {
    matches!(word, "-" | "al" | "el" | "bin" | "ibn" | "de" | "da" | "del" | "van" | "von" | "der" | "&")
}

/// What shows that a name is of a place or a body, whose last word cannot stand for it.
pub fn is_impersonal(word: &str) -> bool {
    among!(
        word,
        "north south east west northern southern eastern western central new united national international san \
         airport agency army association bank bridge center centre church city college commission committee company \
         council county court department district force forces front group hall hospital hotel house institute \
         island ministry news office park party police post press province republic river road school service square \
         state states station street times union university",
    )
}

pub fn is_speech(word: &str) -> bool {
    matches!(word, "said" | "says" | "told" | "added" | "wrote" | "asked" | "who")
}

/// Verbs whose subject often goes on to speak of itself.
pub fn is_report(word: &str) -> bool {
    among!(
        word,
        "said says say announced confirmed claimed claims admitted denied denies insisted insists added"
    )
}

pub fn is_copula(word: &str) -> bool {
    among!(word, "is was 's be appeared appears seemed seems looked")
}

/// What joins one noun phrase to another.
pub fn is_link(word: &str) -> bool {
    among!(word, "of in at on to for from with by near against and or that who which , ; (")
}
