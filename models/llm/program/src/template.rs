//! A model's own chat template, rendered as Hugging Face's `transformers` renders it.

use std::collections::BTreeMap;

use eventlens_llm_wire::with_speakers;
use jiff::Timestamp;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, context};

const NAME: &str = "chat template";

pub struct Template(Environment<'static>);

impl Template {
    pub fn new(source: &str, bos_token: String, eos_token: String) -> Result<Self, Error> {
        let mut jinja = Environment::new();
        jinja.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        jinja.add_global("bos_token", bos_token);
        jinja.add_global("eos_token", eos_token);
        jinja.add_function("raise_exception", |message: String| Err::<(), _>(refusal(message)));
        jinja.add_function("strftime_now", |format: String| {
            jiff::fmt::strtime::format(format, Timestamp::now()).map_err(refusal)
        });
        // A tag that `transformers` adds, to mark the model's turns for training.
        let source =
            source.replace(" generation %}", " if true %}").replace(" generation -%}", " if true -%}");
        jinja.add_template_owned(NAME, source.replace(" endgeneration ", " endif "))?;
        Ok(Self(jinja))
    }

    pub fn render(&self, turns: &[String]) -> Result<String, Error> {
        let messages: Vec<_> = with_speakers(turns)
            .map(|(role, text)| BTreeMap::from([("role", role), ("content", text)]))
            .collect();
        let values =
            context!(messages => Serde(messages), add_generation_prompt => true, enable_thinking => false);
        self.0.get_template(NAME)?.render(values)
    }
}

fn refusal(cause: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(source: &str, turns: &[&str]) -> Result<String, Error> {
        let turns: Vec<_> = turns.iter().map(ToString::to_string).collect();
        Template::new(source, "<s>".into(), "</s>".into())?.render(&turns)
    }

    #[test]
    fn a_template_has_pythons_methods_and_the_white_space_rules_of_transformers() {
        let source = "{{ bos_token }}{% for m in messages %}\n  {% if m.role.startswith('user') %}\n\
                      [{{ m['content'].strip() }}]{% else %}{% generation %}{{ m.content + eos_token }}\
                      {% endgeneration %}{% endif %}\n{% endfor %}{% if add_generation_prompt %}>{% endif %}";
        assert_eq!(render(source, &[" a < b ", "c", "{{ d }}"]).unwrap(), "<s>[a < b]c</s>[{{ d }}]>");
    }

    #[test]
    fn a_template_can_ask_the_year_and_can_refuse() {
        assert!(render("{{ strftime_now('%Y') }}", &[]).unwrap().parse::<u32>().unwrap() > 2000);
        let error = render("{{ raise_exception('roles must alternate') }}", &[]).unwrap_err();
        assert!(error.to_string().contains("roles must alternate"), "{error}");
    }
}
