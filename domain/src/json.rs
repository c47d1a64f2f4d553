//! Strict reading of JSON, with errors that name the field at fault.

use std::cell::Cell;
use std::fmt;

use serde::Serialize;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor,
};
use serde_json::{Map, Value};

/// A value that is well-formed JSON but not acceptable.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    /// The path to the value, such as `seats[1].level`; empty for the document itself.
    pub field: String,
    /// What is wrong with it.
    pub reason: String,
}

impl Invalid {
    /// Blames `field` for `reason`.
    pub fn new(field: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { field: field.into(), reason: reason.into() }
    }

    /// The same fault, as seen from the object that holds the value under `parent`.
    pub fn under(self, parent: &str) -> Self {
        let dot = if self.field.is_empty() || parent.is_empty() { "" } else { "." };
        Self { field: format!("{parent}{dot}{}", self.field), ..self }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.reason),
            field => write!(f, "`{field}`: {}", self.reason),
        }
    }
}

/// Parses JSON, refusing an object that has a key twice, which two readers could read differently.
/// It takes up to 128 levels and 250,000 values. A whole number reads alike however it is written.
pub fn parse(bytes: &[u8]) -> serde_json::Result<Value> {
    parse_up_to(bytes, 250_000)
}

/// Like [`parse`], with another limit on values.
pub fn parse_up_to(bytes: &[u8], most_values: u32) -> serde_json::Result<Value> {
    let mut parser = serde_json::Deserializer::from_slice(bytes);
    let value = Unambiguous { values: &Cell::new(0), most_values }.deserialize(&mut parser)?;
    parser.end().map(|()| value)
}

/// Reads a JSON object as a `T`.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Invalid> {
    // Derived structs would also take an array of their fields.
    let Value::Object(object) = value else {
        return Err(Invalid::new("", "expected an object"));
    };
    T::deserialize(value).map_err(|error| {
        let reason = error.to_string();
        let path = serde_path_to_error::deserialize::<_, T>(value).err();
        let path = path.filter(|error| error.path().iter().next().is_some());
        let field = match path {
            Some(error) => error.path().to_string(),
            None => culprit::<T>(object, &reason).unwrap_or_default(),
        };
        Invalid { field, reason }
    })
}

/// Finds the field at fault in a tagged enum, inside which serde keeps no path.
fn culprit<T: DeserializeOwned>(object: &Map<String, Value>, reason: &str) -> Option<String> {
    const MAX_FIELDS: usize = 16;
    let named = ["missing field `", "unknown field `"].iter().find_map(|s| reason.strip_prefix(s));
    if let Some(rest) = named {
        return rest.split('`').next().map(str::to_owned);
    }
    let is_tag = |key: &&String| matches!(key.as_str(), "type" | "kind");
    let changes_the_error = |key: &&String| {
        let mut rest = object.clone();
        rest.remove(*key);
        T::deserialize(&Value::Object(rest)).err().is_none_or(|other| other.to_string() != reason)
    };
    let mut fields = object.keys().filter(|key| !is_tag(key)).take(MAX_FIELDS);
    fields.find(changes_the_error).or_else(|| object.keys().find(is_tag)).cloned()
}

/// The RFC 8785 form of `value`, which is what gets hashed. A value has none if it holds a number
/// that is not finite, a key twice, or a key that is not text.
pub fn try_canonical(value: &impl Serialize) -> Result<String, Invalid> {
    serde_json_canonicalizer::to_string(value)
        .map_err(|error| Invalid::new("", format!("this has no canonical JSON: {error}")))
}

/// The RFC 8785 form of `value` for a message, or nothing if it has none. What is to be hashed
/// needs [`try_canonical`], or all such values would hash alike.
pub fn canonical(value: &impl Serialize) -> String {
    try_canonical(value).unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Unambiguous<'a> {
    values: &'a Cell<u32>,
    most_values: u32,
}

impl<'de> DeserializeSeed<'de> for Unambiguous<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        // A value in memory can be a hundred times its text, so a limit on bytes is not enough.
        if self.values.replace(self.values.get() + 1) == self.most_values {
            return Err(de::Error::custom(format_args!("more than {} values", self.most_values)));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Unambiguous<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    #[expect(clippy::cast_possible_truncation, reason = "the number is whole and below 2^53")]
    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        let whole = value.fract() == 0.0 && value.abs() < 2f64.powi(53);
        Ok(if whole { (value as i64).into() } else { value.into() })
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(de::Error::custom(format_args!("duplicate key {key:?}")));
            }
            object.insert(key, map.next_value_seed(self)?);
        }
        Ok(object.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::registry::Move;

    #[test]
    fn a_duplicate_key_is_refused_at_any_depth() {
        let error = parse(br#"[{"a": {"b": 1, "b": 1}}]"#).unwrap_err();
        assert!(error.to_string().starts_with(r#"duplicate key "b""#));
    }

    #[test]
    fn a_whole_number_reads_alike_in_every_spelling() {
        assert_eq!(parse(b"[5.0, 5e0, 5, 5.5]").unwrap(), json!([5, 5, 5, 5.5]));
    }

    #[test]
    fn a_value_without_a_canonical_form_is_an_error_and_not_an_empty_text() {
        assert_eq!(try_canonical(&json!({"b": 1.0, "a": "é"})).unwrap(), r#"{"a":"é","b":1}"#);
        assert!(try_canonical(&f64::NAN).unwrap_err().reason.contains("no canonical JSON"));
    }

    #[test]
    fn the_field_at_fault_is_named_inside_a_tagged_enum() {
        let field = |value| Move::from_json(&value).unwrap_err().field;
        assert_eq!(field(json!({"type": "orchard.stack", "color": "red", "count": -1})), "count");
        assert_eq!(field(json!({"type": "orchard.stack", "color": "pink", "count": 2})), "color");
        assert_eq!(field(json!({"type": "orchard.stack", "color": "red"})), "count");
        assert_eq!(field(json!({"type": "orchard.end_turn", "now": true})), "now");
        assert_eq!(field(json!({"type": "orchard.fly", "color": "red"})), "type");
        assert_eq!(field(json!({"type": 1})), "type");
        assert_eq!(field(json!(["orchard.end_turn"])), "");
    }
}
