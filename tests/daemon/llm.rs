use eventlens_plugin_api::{Code, GivenArgument, GivenTrigger, Paraphrase, Prompt, WorkedExample};

use crate::site::{Site, report};

const CHAT: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

fn example(role: &str) -> WorkedExample {
    WorkedExample {
        text: "A poet died in Rome.".into(),
        trigger: GivenTrigger { event_type: "life.die".into(), start: 7, end: 11 },
        arguments: vec![GivenArgument { role: role.into(), start: 0, end: 6 }],
    }
}

#[test]
fn bad_requests_are_refused_before_a_language_model_is_needed() {
    let site = Site::with(&[]);
    let session = site.connect();
    let long = Paraphrase { text: "It rained. ".repeat(1001), ..Paraphrase::default() };
    assert_eq!(session.try_ask(long).unwrap_err().code, Code::TOO_LARGE);
    let error = session.try_ask(Prompt { examples: vec![example("poet")], ..Prompt::default() }).unwrap_err();
    assert_eq!((error.code, &*error.message), (Code::INVALID_PARAMS, "life.die has no role \"poet\""));
    let missing =
        Paraphrase { text: report("Kabul"), llm: Some(site.name("no.gguf")), ..Paraphrase::default() };
    assert_eq!(session.try_ask(missing).unwrap_err().code, Code::MODEL);
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_prompted_arguments_are_spans_of_the_text() {
    let site = Site::with(&[]);
    let text = format!("Café Zoë is shut. {}", report("Kabul"));
    let examples = vec![example("victim")];
    let request = Prompt { text: text.clone(), examples, llm: Some(CHAT.into()), ..Prompt::default() };
    let events = site.connect().ask(request).events;
    let death = events.iter().find(|event| event.event_type == "life.die").unwrap();
    assert!(
        death.trigger.text == "killed" && death.failure.is_none() && !death.arguments.is_empty(),
        "{death:?}"
    );
    for argument in &death.arguments {
        assert_eq!(String::from_iter(text.chars().take(argument.end).skip(argument.start)), argument.text);
    }
}

#[cfg(target_os = "linux")]
mod supervision {
    use rustix::process::Signal;

    use super::*;
    use crate::site::{signal, until};

    /// The running eventlens-llm processes of a daemon.
    fn programs(daemon: u32) -> Vec<u32> {
        let of_daemon = |entry: std::fs::DirEntry| {
            let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
            let [pid, "(eventlens-llm)", _, parent, ..] = Vec::from_iter(stat.split(' '))[..] else {
                return None;
            };
            (parent == daemon.to_string()).then(|| pid.parse().unwrap())
        };
        std::fs::read_dir("/proc").unwrap().flatten().filter_map(of_daemon).collect()
    }

    fn paraphrase(site: &Site) {
        let text = format!("{} It rained.", report("Kabul"));
        let request = Paraphrase { text, llm: Some("google/flan-t5-small".into()), ..Paraphrase::default() };
        let sentences = site.connect().ask(request).sentences;
        assert_eq!((sentences.len(), &*sentences[1].original.text), (2, "It rained."));
        assert!(sentences[0].paraphrase.as_ref().is_some_and(|it| it.contains("soldiers")), "{sentences:?}");
    }

    #[test]
    #[ignore = "needs eventlens-llm"]
    fn with_llm_the_program_is_started_on_need_kept_restarted_and_ends_with_the_daemon() {
        let site = Site::with(&[]);
        let daemon = site.status().pid;
        assert!(programs(daemon).is_empty());
        paraphrase(&site);
        let first = programs(daemon);
        paraphrase(&site);
        assert!(first.len() == 1 && programs(daemon) == first);

        signal(first[0], Signal::KILL);
        paraphrase(&site);
        let second = programs(daemon);
        assert!(second.len() == 1 && second != first);

        site.kill(daemon);
        // One that has ended has no command line, even if nothing has reaped it.
        until(|| std::fs::read(format!("/proc/{}/cmdline", second[0])).unwrap_or_default(), Vec::is_empty);
    }

    #[test]
    #[ignore = "needs eventlens-llm"]
    fn with_llm_an_idle_program_is_stopped_and_started_again() {
        let mut site = Site::with(&[]);
        site.variables.push(("EVENTLENS_LLM_IDLE", "0"));
        let daemon = site.status().pid;
        paraphrase(&site);
        until(|| programs(daemon), Vec::is_empty);
        paraphrase(&site);
    }
}
