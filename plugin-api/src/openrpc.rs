//! The OpenRPC document, made from the types.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::{Code, Notification, PROTOCOL, Request, methods};

pub(crate) struct Description {
    schemas: SchemaGenerator,
    methods: Vec<Value>,
}

pub fn openrpc() -> Value {
    let settings = SchemaSettings::draft07().with(|it| it.definitions_path = "/components/schemas".into());
    let mut description = Description { schemas: settings.into_generator(), methods: Vec::new() };
    methods::describe(&mut description);
    let error = |&(name, code, meaning): &(&str, Code, _)| (name.into(), json!(code.because(meaning)));
    json!({
        "openrpc": "1.3.2",
        "info": { "title": "eventlens", "version": PROTOCOL.to_string() },
        "methods": description.methods,
        "components": {
            "schemas": description.schemas.take_definitions(true),
            "errors": Map::from_iter(Code::ALL.iter().map(error)),
        },
    })
}

impl Description {
    pub fn request<R: Request>(&mut self) {
        let mut method = self.method::<R>(R::METHOD);
        method["result"] = json!({ "name": "result", "schema": self.schemas.subschema_for::<R::Response>() });
        self.methods.push(method);
    }

    /// OpenRPC has a notification as a method with no result.
    pub fn notification<N: Notification>(&mut self, sender: &str) {
        let mut method = self.method::<N>(N::METHOD);
        method["x-sent-by"] = sender.into();
        self.methods.push(method);
    }

    fn method<P: JsonSchema>(&mut self, name: &str) -> Value {
        let whole = self.schemas.subschema_for::<P>();
        let schema = &self.schemas.definitions()[&*P::schema_name()];
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        let mut fields = Vec::from_iter(schema["properties"].as_object().into_iter().flatten());
        // OpenRPC wants the optional ones last.
        fields.sort_by_key(|(name, _)| !is_required(name));
        let params = fields
            .into_iter()
            .map(|(name, schema)| json!({ "name": name, "required": is_required(name), "schema": schema }));
        json!({
            "name": name,
            "description": schema["description"],
            "paramStructure": "by-name",
            "params": Vec::from_iter(params),
            "x-params": whole,
        })
    }
}
