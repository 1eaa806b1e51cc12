//! Writes shapes as a JSON schema.

use serde_json::{Map, Value, json};

use super::glossary::Glossary;
use super::shape::{Family, Form, Table};
use prowess_base::survey::Leaf;

pub(super) fn schema(file: &Table, families: &[Family], glossary: &Glossary) -> Value {
    let names = vec![None; families.len()];
    let mut writer = Writer { families, glossary, names, definitions: Map::new() };
    let mut schema = writer.table(file, |key| format!("file.{key}"));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Prowess content".into();
    schema["definitions"] = writer.definitions.into();
    schema
}

struct Writer<'a> {
    families: &'a [Family],
    glossary: &'a Glossary,
    /// Of the families that have been written.
    names: Vec<Option<String>>,
    definitions: Map<String, Value>,
}

impl Writer<'_> {
    fn shape(&mut self, shape: &[Form], place: &str) -> Value {
        let forms = Vec::from_iter(shape.iter().map(|form| self.form(form, place)));
        if shape.is_empty() { json!({}) } else { any_of(forms) }
    }

    fn form(&mut self, form: &Form, place: &str) -> Value {
        match form {
            Form::Leaf(form) => leaf(form),
            Form::List(items) => json!({ "type": "array", "items": self.shape(items, place) }),
            Form::Map { values, dotted } => self.map(values, *dotted, place),
            Form::Table(table) => self.table(table, |key| format!("{place}.{key}")),
            Form::Family(at) => self.family(*at, place),
        }
    }

    fn map(&mut self, values: &[Form], dotted: bool, place: &str) -> Value {
        let map = |values: Value| json!({ "type": "object", "additionalProperties": values });
        let values = self.shape(values, place);
        if !dotted {
            return map(values);
        }
        let name = self.reserve(place);
        self.definitions[&name] = map(any_of(vec![values, reference(&name)]));
        reference(&name)
    }

    fn table(&mut self, table: &Table, place_of: impl Fn(&str) -> String) -> Value {
        let mut properties = Map::new();
        for (key, shape) in &table.keys {
            let place = place_of(key);
            let schema = self.shape(shape, &place);
            properties.insert(key.clone(), self.described(schema, &place, table.help.get(key)));
        }
        json!({ "type": "object", "properties": properties, "additionalProperties": table.is_open })
    }

    fn family(&mut self, at: usize, place: &str) -> Value {
        if let Some(name) = &self.names[at] {
            return reference(name);
        }
        let Family { key, words, shared, members } = &self.families[at];
        // Steps may be met first under any of the keys that hold them.
        let place = if words.iter().any(|word| word == "commit") { "steps" } else { place };
        let name = self.reserve(place);
        self.names[at] = Some(name.clone());
        let member = |(word, table): (&String, &Table)| {
            let mut schema = self.table(table, |key| match shared.iter().any(|own| own == key) {
                true => format!("{place}.{key}"),
                false => format!("{place}.{word}.{key}"),
            });
            schema["properties"][key] = self.described(
                json!({ "const": word }),
                &format!("{place}.{word}"),
                table.help.get(*key),
            );
            schema["required"] = json!([key]);
            schema
        };
        let members = any_of(words.iter().zip(members).map(member).collect());
        self.definitions[&name] = members;
        reference(&name)
    }

    fn described(&self, schema: Value, place: &str, help: Option<&&str>) -> Value {
        // Draft 7 ignores whatever stands beside a reference.
        let mut schema =
            if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
        if let Some(text) = help.copied().or_else(|| self.glossary.find(place)) {
            schema["description"] = text.into();
        }
        schema
    }

    fn reserve(&mut self, place: &str) -> String {
        let mut name = place.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        while self.definitions.contains_key(&name) {
            name.push('_');
        }
        self.definitions.insert(name.clone(), Value::Null);
        name
    }
}

fn leaf(form: &Leaf) -> Value {
    match form {
        Leaf::Flag => json!({ "type": "boolean" }),
        Leaf::Number => json!({ "type": "number" }),
        Leaf::Whole => json!({ "type": "integer", "minimum": 0 }),
        Leaf::Numbers(count) => {
            let number = json!({ "type": "number" });
            json!({ "type": "array", "items": number, "minItems": count, "maxItems": count })
        }
        Leaf::Text(wanted) => json!({ "type": "string", "title": wanted }),
        Leaf::Name(noun) => json!({ "type": "string", "title": format!("the {noun}'s name") }),
        Leaf::Suggestions(words) => json!({ "type": "string", "examples": words }),
        Leaf::Words(words) if words.is_empty() => any_of(Vec::new()),
        Leaf::Words(words) => json!({ "type": "string", "enum": words }),
    }
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn any_of(mut choices: Vec<Value>) -> Value {
    match choices.len() {
        0 => json!({ "not": {} }),
        1 => choices.remove(0),
        _ => json!({ "anyOf": choices }),
    }
}
