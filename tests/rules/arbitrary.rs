//! Well-formed moves that owe nothing to the rules: they are drawn from the published schema.

use std::marker::PhantomData;

use kharman_domain::game::Dice;
use kharman_domain::registry::Registered;
use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};

pub(crate) struct ArbitraryMoves<G> {
    variants: Vec<Value>,
    named: Map<String, Value>,
    game: PhantomData<G>,
}

impl<G: Registered> ArbitraryMoves<G> {
    pub(crate) fn new() -> Self {
        let mut named = Vec::new();
        G::Move::schemas(&mut named);
        Self {
            variants: json!(G::Move::schema())["oneOf"].as_array().unwrap().clone(),
            named: named.into_iter().map(|(name, schema)| (name, json!(schema))).collect(),
            game: PhantomData,
        }
    }

    /// Any move at all.
    pub(crate) fn any(&self, dice: &mut Dice) -> G::Move {
        let variant = &self.variants[dice.below(self.variants.len())];
        serde_json::from_value(self.instance(variant, dice)).unwrap()
    }

    /// `play` with one field changed, which is where a list and a validator tend to part.
    pub(crate) fn near(&self, play: G::Move, dice: &mut Dice) -> G::Move {
        let mut play = json!(play);
        let is_its = |variant: &&Value| variant["properties"]["type"]["enum"][0] == play["type"];
        let fields = self.variants.iter().find(is_its).unwrap()["properties"].as_object().unwrap();
        let (name, schema) = fields.iter().nth(dice.below(fields.len())).unwrap();
        play[name] = self.instance(schema, dice);
        serde_json::from_value(play).unwrap()
    }

    fn instance(&self, schema: &Value, dice: &mut Dice) -> Value {
        if let Some(path) = schema["$ref"].as_str() {
            self.instance(&self.named[path.rsplit('/').next().unwrap()], dice)
        } else if let Some(values) = schema["enum"].as_array() {
            values[dice.below(values.len())].clone()
        } else if let Some(fields) = schema["properties"].as_object() {
            fields.iter().map(|(name, field)| (name.clone(), self.instance(field, dice))).collect()
        } else {
            let max = schema["maximum"].as_u64().unwrap_or_else(|| panic!("no maximum: {schema}"));
            let min = schema["minimum"].as_u64().unwrap();
            json!(if dice.below(16) == 0 { max } else { max.min(min + dice.roll() % 8) })
        }
    }
}
