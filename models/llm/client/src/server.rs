//! An OpenAI-compatible server in the place of the local model.

use std::error::Error as _;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use eventlens_llm_wire::{Prompt, Reply, with_speakers};
use reqwest::blocking::Client;
use reqwest::{Method, StatusCode, Url, header, redirect};
use serde_json::{Value, json};

use crate::{Error, Failure, Outcome, Replier, Request, Result};

const AT_ONCE: usize = 4;
const ATTEMPTS: u32 = 4;
/// It doubles each time, unless the server names one.
const FIRST_PAUSE: Duration = Duration::from_millis(if cfg!(test) { 1 } else { 500 });
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const TO_CONNECT: Duration = Duration::from_secs(10);
const TO_ANSWER: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Server {
    /// Changes when the server has another model.
    pub identity: String,
    url: String,
    model: String,
    key: Option<String>,
    client: Client,
}

impl Server {
    pub fn new(url: &str, model: Option<&str>) -> Result<Self> {
        let url = url.trim().trim_end_matches("/chat/completions").trim_end_matches('/');
        let wrong = |cause: &str| Error::Server { url: url.into(), cause: cause.into() };
        let parsed = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let parsed = parsed.ok_or_else(|| wrong("a server's address is like http://localhost:8080/v1"))?;
        let host = parsed.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_here = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        // The text goes to the place that the user named, and to no other.
        let client = Client::builder().redirect(redirect::Policy::none());
        let client = if is_here { client.no_proxy() } else { client };
        let client = client.connect_timeout(TO_CONNECT).timeout(TO_ANSWER).build();
        let mut server = Self {
            identity: String::new(),
            url: url.into(),
            model: String::new(),
            key: std::env::var("EVENTLENS_LLM_KEY").ok().filter(|key| !key.is_empty()),
            client: client.map_err(|error| wrong(&error.to_string()))?,
        };
        // A server with one model answers with it whatever is asked for, so that one is the identity.
        let (_, listing) = server.call(Method::GET, "models", None)?;
        let only =
            listing["data"].as_array().filter(|all| all.len() == 1).and_then(|all| all[0]["id"].as_str());
        let unnamed = || wrong("it does not list just one model\nhelp: name the model with `--llm`");
        server.model = model.or(only).ok_or_else(unnamed)?.into();
        server.identity = format!("{url} {} {only:?}", server.model);
        if !is_here {
            eprintln!("note: the text is sent to {host}");
        }
        Ok(server)
    }

    pub fn begin(&self, requests: Vec<Request>, replier: Replier) {
        let queue = Arc::new(Mutex::new(requests.into_iter().enumerate()));
        for _ in 0..AT_ONCE {
            let (server, queue, replier) = (self.clone(), queue.clone(), replier.clone());
            std::thread::spawn(move || {
                let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
                std::iter::from_fn(next).try_for_each(|(index, request)| {
                    replier.send(server.ask(&request).map(|outcome| Some(Reply { index, outcome }))).ok()
                })
            });
        }
    }

    fn ask(&self, request: &Request) -> Result<Outcome> {
        let (Prompt::Turns(turns), None) = (&request.prompt, &request.form) else {
            return Err(self.error("this work needs a local model"));
        };
        let messages = with_speakers(turns).map(|(role, content)| json!({"role": role, "content": content}));
        let mut body = json!({
            "model": self.model, "messages": Vec::from_iter(messages), "max_tokens": request.max_tokens, "temperature": 0,
        });
        if let Some(sampling) = request.sampling {
            body["temperature"] = sampling.temperature.into();
            body["seed"] = (sampling.seed % i32::MAX as u64).into();
        }
        let (status, answer) = self.call(Method::POST, "chat/completions", Some(&body))?;
        let choice = &answer["choices"][0];
        Ok(match (status.as_u16(), choice["message"]["content"].as_str()) {
            (200, _) if choice["finish_reason"] == "length" => Err(Failure::Unfinished),
            (200, Some(text)) => Ok(text.trim().into()),
            (200, None) => Err(Failure::Failed("the server's answer has no text".into())),
            (400 | 413 | 422 | 500, _) => Err(Failure::Failed(complaint(status, &answer))),
            _ => return Err(self.error(complaint(status, &answer))),
        })
    }

    /// Tries again while the server is busy or out of reach. A body that is not JSON is null.
    fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<(StatusCode, Value)> {
        let mut attempt = 1;
        loop {
            let mut request = self.client.request(method.clone(), format!("{}/{path}", self.url));
            if let Some(key) = &self.key {
                request = request.bearer_auth(key);
            }
            if let Some(body) = body {
                request = request.header(header::CONTENT_TYPE, "application/json").body(body.to_string());
            }
            let mut pause = FIRST_PAUSE * 2u32.pow(attempt - 1);
            let answer = request.send().and_then(|response| {
                let named =
                    response.headers().get(header::RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
                pause = named.map_or(pause, Duration::from_secs).min(LONGEST_PAUSE);
                Ok((response.status(), serde_json::from_slice(&response.bytes()?).unwrap_or(Value::Null)))
            });
            match answer {
                Ok((status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN), answer))
                    if body.is_some() || status == 401 =>
                {
                    return Err(
                        self.error(complaint(status, &answer) + "\nhelp: put its key in EVENTLENS_LLM_KEY")
                    );
                }
                Ok((status, _)) if attempt < ATTEMPTS && (status.is_server_error() || status == 429) => {}
                Err(_) if attempt < ATTEMPTS => {}
                Ok(answer) => return Ok(answer),
                Err(error) => {
                    let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
                    return Err(self.error(root.map_or_else(|| error.to_string(), ToString::to_string)));
                }
            }
            std::thread::sleep(pause);
            attempt += 1;
        }
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        Error::Server { url: self.url.clone(), cause: cause.into() }
    }
}

fn complaint(status: StatusCode, answer: &Value) -> String {
    let message = answer["error"]["message"].as_str().or(answer["error"].as_str());
    format!(
        "the server answered {status}{}",
        message.map(|message| format!(": {message}")).unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;

    use super::*;

    const ONE_MODEL: (u16, &str) = (200, r#"{"data": [{"id": "only"}]}"#);
    const YES: (u16, &str) =
        (200, r#"{"choices": [{"message": {"content": " yes "}, "finish_reason": "stop"}]}"#);

    /// A server that gives these answers in turn. Status 0 hangs up.
    fn serving(answers: Vec<(u16, &'static str)>) -> Result<Server> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1/", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for (status, body) in answers {
                let (mut stream, _) = listener.accept().unwrap();
                let mut reader = BufReader::new(&stream);
                let head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
                let length = head
                    .filter_map(|line| line.strip_prefix("content-length: ")?.parse::<usize>().ok())
                    .sum();
                reader.read_exact(&mut vec![0; length]).unwrap();
                if status > 0 {
                    let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\nlocation: /elsewhere");
                    write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
                }
            }
        });
        Server::new(&url, None)
    }

    fn ask(answers: &[(u16, &'static str)]) -> Result<Outcome> {
        serving([&[ONE_MODEL], answers].concat())?.ask(&Request::new("Well?", 5))
    }

    #[test]
    fn a_busy_server_is_tried_again_but_not_for_ever() {
        assert_eq!(ask(&[(429, ""), (0, ""), (503, ""), YES]).unwrap(), Ok("yes".into()));
        let error = ask(&[(503, ""), (503, ""), (503, ""), (503, ""), YES]).unwrap_err();
        assert!(error.to_string().contains("503"), "{error}");
    }

    #[test]
    fn a_refused_prompt_fails_alone_and_a_refused_key_stops_the_run() {
        let failure = ask(&[(400, r#"{"error": {"message": "too long"}}"#)]).unwrap().unwrap_err();
        assert_eq!(failure.to_string(), "the server answered 400 Bad Request: too long");
        assert!(ask(&[(200, "<html>")]).unwrap().is_err());
        assert!(ask(&[(401, "")]).unwrap_err().to_string().contains("EVENTLENS_LLM_KEY"));
    }

    #[test]
    fn the_text_does_not_follow_a_redirect() {
        assert!(ask(&[(307, ""), YES]).unwrap_err().to_string().contains("307"));
    }

    #[test]
    fn the_model_must_be_named_if_there_are_several() {
        let error = serving(vec![(200, r#"{"data": [{"id": "a"}, {"id": "b"}]}"#)]).err().unwrap();
        assert!(error.to_string().contains("--llm"), "{error}");
    }
}
