//! The OpenRPC document as TypeScript declarations.

use serde_json::Value;

pub fn declarations(document: &Value) -> String {
    let mut lines = vec!["// Generated from the Rust types of eventlens-plugin-api. Do not edit.".to_owned()];
    let methods = document["methods"].as_array().unwrap();
    lines.push("\n/** The parameters and the result of each request. */\nexport interface Requests {".into());
    for method in methods.iter().filter(|method| method["result"].is_object()) {
        let (params, result) = (expression(&method["x-params"]), expression(&method["result"]["schema"]));
        lines.push(format!("  {}: {{ params: {params}; result: {result} }};", method["name"]));
    }
    lines.push(
        "}\n\n/** The parameters of each notification from the daemon. */\nexport interface Notifications {"
            .into(),
    );
    for method in methods.iter().filter(|method| method["x-sent-by"] == "daemon") {
        lines.push(format!("  {}: {};", method["name"], expression(&method["x-params"])));
    }
    lines.push("}".into());
    for (name, schema) in document["components"]["schemas"].as_object().unwrap() {
        let declaration = match fields(schema) {
            fields if fields.is_empty() => format!("type {name} = {};", expression(schema)),
            fields => format!("interface {name} {{\n  {}\n}}", fields.join("\n").replace('\n', "\n  ")),
        };
        lines.push(format!("\n{}export {declaration}", comment(schema)));
    }
    lines.join("\n") + "\n"
}

fn fields(schema: &Value) -> Vec<String> {
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
    let field = |(name, field): (&String, &Value)| {
        format!(
            "{}{name}{}: {};",
            comment(field),
            if is_required(name) { "" } else { "?" },
            expression(field)
        )
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

fn expression(schema: &Value) -> String {
    let union = |all: &Value, each: &dyn Fn(&Value) -> String| {
        all.as_array().map(|all| Vec::from_iter(all.iter().map(each)).join(" | "))
    };
    let of_kind = |kind: &Value| match kind.as_str() {
        Some("integer") => "number".into(),
        Some("array") => format!("Array<{}>", expression(&schema["items"])),
        Some("object") if fields(schema).is_empty() => "Record<string, never>".into(),
        Some("object") => format!("{{ {} }}", fields(schema).join(" ").replace('\n', " ")),
        kind => kind.unwrap_or("unknown").to_owned(),
    };
    // With one member, as here, `allOf` only gives a reference a description.
    (schema["$ref"].as_str().map(|path| path.rsplit('/').next().unwrap().to_owned()))
        .or_else(|| ["anyOf", "oneOf", "allOf"].iter().find_map(|key| union(&schema[key], &expression)))
        .or_else(|| schema.get("const").map(Value::to_string))
        .or_else(|| union(&schema["enum"], &Value::to_string))
        .or_else(|| union(&schema["type"], &of_kind))
        .unwrap_or_else(|| of_kind(&schema["type"]))
}

fn comment(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .map(|text| format!("/** {} */\n", text.replace('\n', " ")))
        .unwrap_or_default()
}
