//! What every game says about itself.

use std::collections::{BTreeMap, BTreeSet};

use kharman_domain::game::Text;
use kharman_domain::registry::{Effect, Move, Options, View};
use serde_json::json;
use utoipa::ToSchema;

use crate::for_every_game;

fn assert_bilingual(text: &Text) {
    let is_persian = |c: char| ('\u{600}'..='\u{6ff}').contains(&c);
    assert!(!text.en.is_empty() && !text.en.contains(is_persian), "{text:?}");
    assert!(text.fa.contains(is_persian), "{text:?}");
}

fn rule_ids(rulebook: &str) -> Vec<&str> {
    rulebook.lines().filter_map(|line| line.strip_prefix("- **")?.split("**").next()).collect()
}

for_every_game! {
    fn every_card_has_its_own_id_and_speaks_both_languages<G>() {
        let cards = G::cards(1);
        assert_eq!(cards.iter().map(|card| &card.id).collect::<BTreeSet<_>>().len(), cards.len());
        for card in &cards {
            assert_bilingual(&card.name);
            assert_bilingual(&card.text);
            card.choices.iter().for_each(|choice| assert_bilingual(&choice.name));
        }
    }

    fn both_rulebooks_have_the_same_rules_and_disown_the_commercial_game<G>() {
        for rulebook in G::ABOUT.rulebooks {
            assert_bilingual(rulebook);
            assert!(rule_ids(&rulebook.en).len() > 5);
            assert_eq!(rule_ids(&rulebook.en), rule_ids(&rulebook.fa));
            assert!(rulebook.en.contains("commercial") && rulebook.fa.contains("تجاری"));
        }
    }
}

#[test]
fn no_two_types_share_a_schema_name() {
    let mut named = Vec::new();
    for gather in [Move::schemas, View::schemas, Effect::schemas, Options::schemas] {
        gather(&mut named);
    }
    let mut seen = BTreeMap::new();
    for (name, schema) in named {
        let schema = json!(schema);
        assert_eq!(*seen.entry(name.clone()).or_insert_with(|| schema.clone()), schema, "{name}");
    }
}
