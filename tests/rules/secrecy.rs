//! Dealing anew all that a viewer cannot see must change nothing that they are sent.

use std::collections::HashMap;

use kharman_domain::game::{Dice, Seat, Viewer};
use kharman_domain::registry::{Registered, Ruleset, Table};

use crate::arbitrary::ArbitraryMoves;
use crate::for_every_game;
use crate::hits::Hits;
use crate::playouts::{legal_moves, rulesets, seed, steps};
use crate::words::labels;

pub(crate) fn redealt<G: Registered>(mut position: G, viewer: Viewer, seed: u64) -> G {
    position.redeal(viewer, &mut Dice::new(seed));
    position
}

/// The position after a move, and its effects, as `viewer` is sent them.
fn sent<G: Registered>(
    mut position: G,
    seat: Seat,
    play: G::Move,
    viewer: Viewer,
) -> (G::View, Vec<G::Effect>) {
    let mut effects = Vec::new();
    position.apply(seat, play, &mut effects);
    for effect in &mut effects {
        G::redact(effect, viewer);
    }
    (position.view(viewer), effects)
}

/// Two deals that look the same to a spectator, if there are such among the next `tries`.
fn look_alike_openings(rules: &Ruleset, tries: usize, dice: &mut Dice) -> Option<[Table; 2]> {
    let mut seen = HashMap::new();
    (0..tries).find_map(|_| {
        let table = rules.deal(seed(dice));
        let view = serde_json::to_string(&table.view(Viewer::Spectator)).unwrap();
        Some([seen.insert(view, table.clone())?, table])
    })
}

for_every_game! {
    fn a_redeal_changes_no_view_score_or_turn<G>() {
        let mut changed = Hits::of::<G>();
        for (step, seed) in steps::<G>(24).zip(0..) {
            for viewer in step.viewers() {
                let (truth, twin) = (step.position, redealt(step.position, viewer, seed));
                assert_eq!(twin.view(viewer), truth.view(viewer));
                assert_eq!(twin.to_move(), truth.to_move());
                for seat in Seat::all(step.players) {
                    assert_eq!(twin.breakdown(seat), truth.breakdown(seat));
                }
                changed.count(step.version, twin != truth);
            }
        }
        changed.assert_at_least(500);
    }

    fn a_redeal_changes_no_legal_move_or_refusal<G>() {
        let (arbitrary, mut dice) = (ArbitraryMoves::<G>::new(), Dice::new(5));
        let mut refused = Hits::of::<G>();
        for step in steps::<G>(24) {
            let (truth, seat) = (step.position, step.seat);
            let twin = redealt(truth, Viewer::Seat(seat), dice.roll());
            assert_eq!(legal_moves(&twin, seat), legal_moves(&truth, seat));
            for play in [arbitrary.any(&mut dice), arbitrary.near(step.play, &mut dice)] {
                let verdict = truth.check(seat, play);
                assert_eq!(twin.check(seat, play), verdict);
                refused.count(step.version, twin != truth && verdict.is_err());
            }
        }
        refused.assert_at_least(200);
    }

    fn a_redeal_changes_no_word_of_a_position_or_a_label<G>() {
        let mut changed = Hits::of::<G>();
        for (step, seed) in steps::<G>(4).zip(0..) {
            for viewer in [Viewer::Seat(step.seat), Viewer::Spectator] {
                let (truth, twin) = (step.position, redealt(step.position, viewer, seed));
                let told = |it: G| G::any_view(it.view(viewer)).tell_position();
                assert_eq!(told(twin), told(truth));
                if viewer.sees(step.seat) {
                    assert_eq!(labels(&step, &twin, step.seat), labels(&step, &truth, step.seat));
                }
                changed.count(step.version, twin != truth);
            }
        }
        changed.assert_at_least(100);
    }

    fn a_redeal_keeps_nothing_of_the_hidden_cards<G>() {
        let mut changed = Hits::of::<G>();
        for (step, seed) in steps::<G>(24).zip(0..) {
            for viewer in step.viewers() {
                let twin = redealt(step.position, viewer, seed);
                assert_eq!(redealt(twin, viewer, 0), redealt(step.position, viewer, 0));
                changed.count(step.version, twin != step.position);
            }
        }
        changed.assert_at_least(500);
    }

    fn openings_that_look_alike_are_redealt_alike_and_each_redeal_is_new<G>() {
        let (mut pairs, mut dice) = (Hits::of::<G>(), Dice::new(7));
        let imagine = |mut table: Table, seed| {
            table.redeal(Viewer::Spectator, &mut Dice::new(seed));
            table.view(Viewer::Omniscient)
        };
        for rules in rulesets::<G>() {
            let opening = rules.deal(seed(&mut dice));
            assert_ne!(imagine(opening.clone(), 1), imagine(opening, 2));
            // A wide market repeats only after thousands of deals, so the long search is made once.
            let tries = if rules.players() == *G::ABOUT.players.start() { 100_000 } else { 200 };
            if let Some([one, other]) = look_alike_openings(&rules, tries, &mut dice) {
                let differ = one.view(Viewer::Omniscient) != other.view(Viewer::Omniscient);
                assert_eq!(imagine(one, 1), imagine(other, 1));
                pairs.count(rules.version(), differ);
            }
        }
        pairs.assert_at_least(1);
    }

    fn effects_tell_an_onlooker_nothing_that_the_table_does_not_show<G>() {
        let (mut other_deals, mut other_moves) = (Hits::of::<G>(), Hits::of::<G>());
        let mut has_secret_moves = false;
        for (step, seed) in steps::<G>(24).zip(0..) {
            let (truth, seat) = (step.position, step.seat);
            has_secret_moves |= G::is_secret(step.play);
            for viewer in step.viewers().filter(|viewer| !viewer.sees(seat)) {
                let (view, effects) = sent(truth, seat, step.play, viewer);
                let twin = redealt(truth, viewer, seed);
                let looks_the_same = |play: &G::Move| {
                    *play == step.play || (G::is_secret(*play) && G::is_secret(step.play))
                };
                for play in legal_moves(&twin, seat).into_iter().filter(looks_the_same) {
                    let (twin_view, twin_effects) = sent(twin, seat, play, viewer);
                    if twin_view == view {
                        assert_eq!(twin_effects, effects);
                        other_deals.count(step.version, twin != truth);
                        other_moves.count(step.version, play != step.play);
                    }
                }
            }
        }
        other_deals.assert_at_least(200);
        other_moves.assert_at_least(if has_secret_moves { 50 } else { 0 });
    }
}
