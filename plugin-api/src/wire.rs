//! JSON-RPC messages, each after a `Content-Length` header.

use std::io;

use serde::Serialize;
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::{Code, Error, Result, Token};

/// The most bytes in a message to the daemon.
pub const LONGEST_MESSAGE: usize = 64 << 20;
const LONGEST_HEADER: u64 = 1024;

#[derive(Debug, PartialEq)]
pub enum Message {
    /// With no id, it is a notification.
    Call {
        id: Option<Token>,
        method: String,
        params: Value,
    },
    Response {
        id: Option<Token>,
        outcome: Result<Value>,
    },
}

/// A message as it is sent, header and all.
pub struct Frame(Vec<u8>);

/// What a stream held next.
#[derive(Debug, PartialEq)]
pub enum Incoming {
    Message(Message),
    /// The stream is still in step. This has the message's id, if one could be read.
    Invalid(Option<Token>, Error),
    /// A body of this many bytes follows, and is still unread.
    TooLarge(u64),
    /// Where the next message starts cannot be told.
    Broken(Error),
    End,
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Option<&'a Token>>,
    #[serde(flatten)]
    body: Body<'a, T>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a, T> {
    Call { method: &'a str, params: &'a T },
    Result { result: &'a T },
    Error { error: &'a Error },
}

impl Frame {
    pub fn call(id: Option<&Token>, method: &str, params: &impl Serialize) -> Self {
        Self::new(id.map(Some), Body::Call { method, params })
    }

    pub fn response(id: Option<&Token>, outcome: &Result<impl Serialize>) -> Self {
        Self::new(
            Some(id),
            outcome.as_ref().map_or_else(|error| Body::Error { error }, |result| Body::Result { result }),
        )
    }

    pub fn error(id: Option<&Token>, error: Error) -> Self {
        Self::response(id, &Err::<(), _>(error))
    }

    fn new(id: Option<Option<&Token>>, body: Body<impl Serialize>) -> Self {
        let body =
            serde_json::to_vec(&Envelope { jsonrpc: "2.0", id, body }).expect("wire types are plain JSON");
        Self([format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat())
    }

    pub(crate) fn body_length(&self) -> usize {
        self.0.len() - self.0.iter().position(|&byte| byte == b'{').unwrap_or(0)
    }

    pub async fn write(&self, stream: &mut (impl AsyncWrite + Unpin)) -> io::Result<()> {
        stream.write_all(&self.0).await?;
        stream.flush().await
    }
}

pub fn too_large(length: u64) -> Error {
    let limit = LONGEST_MESSAGE >> 20;
    Code::TOO_LARGE.because(format!("the message has {length} bytes, and the limit is {limit} MiB"))
}

pub async fn read(stream: &mut (impl AsyncBufRead + Unpin), longest: usize) -> Incoming {
    let length = match read_header(stream).await {
        Ok(length) if length > longest as u64 => return Incoming::TooLarge(length),
        Ok(length) => length,
        Err(incoming) => return incoming,
    };
    let mut body = Vec::new();
    match stream.take(length).read_to_end(&mut body).await {
        Ok(read) if read as u64 == length => parse(&body),
        _ => Incoming::End,
    }
}

async fn read_header(stream: &mut (impl AsyncBufRead + Unpin)) -> Result<u64, Incoming> {
    let broken = || {
        Incoming::Broken(
            Code::PARSE.because("a message must start with `Content-Length: BYTES` and an empty line"),
        )
    };
    let (mut header, mut length) = (stream.take(LONGEST_HEADER), None);
    loop {
        let mut line = Vec::new();
        if !header.read_until(b'\n', &mut line).await.is_ok_and(|read| read > 0) {
            return Err(if header.limit() == 0 { broken() } else { Incoming::End });
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        match line.split_once(':') {
            None if line.is_empty() => return length.ok_or_else(broken),
            Some(("content-length", bytes)) => length = bytes.trim().parse().ok(),
            Some(("content-type", _)) => {}
            _ => return Err(broken()),
        }
    }
}

fn parse(body: &[u8]) -> Incoming {
    let invalid = |id, cause| Incoming::Invalid(id, Code::INVALID_REQUEST.because(cause));
    let mut fields = match serde_json::from_slice(body) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return invalid(None, "a message must be one JSON object; batches are not supported"),
        Err(error) => {
            return Incoming::Invalid(None, Code::PARSE.because(format!("not valid JSON: {error}")));
        }
    };
    let mut take = |name| fields.remove(name);
    let Ok(id) = serde_json::from_value(take("id").unwrap_or_default()) else {
        return invalid(None, "`id` must be a whole number or a string");
    };
    if take("jsonrpc").is_none_or(|version| version != "2.0") {
        return invalid(id, "`jsonrpc` must be \"2.0\"");
    }
    Incoming::Message(match (take("method"), take("result"), take("error").map(serde_json::from_value)) {
        (Some(Value::String(method)), ..) => {
            Message::Call { id, method, params: take("params").unwrap_or_default() }
        }
        (None, Some(result), None) => Message::Response { id, outcome: Ok(result) },
        (None, None, Some(Ok(error))) => Message::Response { id, outcome: Err(error) },
        _ => return invalid(id, "`method` must be a string"),
    })
}
