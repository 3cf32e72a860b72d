//! Every method's name and types, in one table.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::openrpc::Description;
use crate::*;

/// A method's parameters.
pub trait Request: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    const METHOD: &str;
    type Response: Serialize + DeserializeOwned + JsonSchema + Send + 'static;
}

/// A message that gets no answer.
pub trait Notification: Serialize + DeserializeOwned + JsonSchema {
    const METHOD: &str;
}

macro_rules! methods {
    (
        requests { $($method:literal: $request:ident -> $response:ident,)* }
        notices { $($name:literal: $notice:ident,)* }
    ) => {
        $(impl Request for $request {
            const METHOD: &str = $method;
            type Response = $response;
        })*

        $(impl Notification for $notice {
            const METHOD: &str = $name;
        })*

        /// The name of every request.
        pub const METHODS: &[&str] = &[$($method),*];

        /// A notification from the daemon.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum Notice {
            $($notice($notice),)*
        }

        impl Notice {
            /// `None` for one that only a later daemon knows.
            pub fn parse(method: &str, params: Value) -> Option<Self> {
                match method {
                    $($name => serde_json::from_value(params).ok().map(Self::$notice),)*
                    _ => None,
                }
            }

            pub fn method(&self) -> &'static str {
                match self {
                    $(Self::$notice(_) => $name,)*
                }
            }
        }

        pub(crate) fn describe(description: &mut Description) {
            $(description.request::<$request>();)*
            description.notification::<Cancel>("client");
            $(description.notification::<$notice>("daemon");)*
        }
    };
}

methods! {
    requests {
        "eventlens/hello": Hello -> Welcome,
        "eventlens/extract": Extract -> Document,
        "eventlens/ask": Ask -> Answers,
        "eventlens/paraphrase": Paraphrase -> Paraphrased,
        "eventlens/prompt": Prompt -> Prompted,
        "eventlens/document": GetDocument -> Document,
        "eventlens/query": Query -> Page,
        "eventlens/streamQuery": StreamQuery -> Exported,
        "eventlens/export": Export -> Exported,
        "eventlens/subscribe": Subscribe -> Subscribed,
        "eventlens/unsubscribe": Unsubscribe -> Done,
        "eventlens/watch": Watch -> Folder,
        "eventlens/unwatch": Unwatch -> Done,
        "eventlens/ontologies": ListOntologies -> Ontologies,
        "eventlens/status": GetStatus -> Status,
        "eventlens/openBuffer": OpenBuffer -> Done,
        "eventlens/changeBuffer": ChangeBuffer -> Done,
        "eventlens/focusBuffer": FocusBuffer -> Done,
        "eventlens/saveBuffer": SaveBuffer -> Done,
        "eventlens/closeBuffer": CloseBuffer -> Done,
        "eventlens/correct": Correct -> Correction,
        "eventlens/undo": Undo -> Correction,
        "eventlens/corrections": ListCorrections -> Corrections,
        "eventlens/incidents": ListIncidents -> Incidents,
        "eventlens/subscribeIncidents": SubscribeIncidents -> SubscribedIncidents,
        "eventlens/correctIncidents": CorrectIncidents -> IncidentCorrection,
        "eventlens/incidentCorrections": ListIncidentCorrections -> IncidentCorrections,
        "eventlens/undoIncidentCorrection": UndoIncidentCorrection -> IncidentCorrection,
        "eventlens/stop": Stop -> Done,
    }
    notices {
        "eventlens/bufferEvents": BufferEvents,
        "eventlens/bufferFrames": BufferFrames,
        "eventlens/changed": Changed,
        "eventlens/subscriptionEnded": SubscriptionEnded,
        "eventlens/incidentsChanged": IncidentsChanged,
        "eventlens/matched": Matched,
        "$/progress": Progress,
    }
}

impl Notification for Cancel {
    const METHOD: &str = "$/cancelRequest";
}
