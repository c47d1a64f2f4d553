//! Dealing anew all that a viewer cannot see must change nothing that they are sent.

use kharman_domain::game::{Dice, Seat, Viewer};
use kharman_domain::registry::Registered;

use crate::arbitrary::ArbitraryMoves;
use crate::for_every_game;
use crate::playouts::{legal_moves, matches, steps};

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

for_every_game! {
    fn a_redeal_changes_no_view_score_or_turn<G>() {
        for (step, seed) in steps::<G>(24).zip(0..) {
            for viewer in step.viewers() {
                let (truth, twin) = (step.position, redealt(step.position, viewer, seed));
                assert_eq!(twin.view(viewer), truth.view(viewer));
                assert_eq!(twin.to_move(), truth.to_move());
                for seat in Seat::all(step.players) {
                    assert_eq!(twin.breakdown(seat), truth.breakdown(seat));
                }
            }
        }
    }

    fn a_redeal_changes_no_legal_move_or_refusal<G>() {
        let (arbitrary, mut dice) = (ArbitraryMoves::<G>::new(), Dice::new(5));
        for step in steps::<G>(24) {
            let (truth, seat) = (step.position, step.seat);
            let twin = redealt(truth, Viewer::Seat(seat), dice.roll());
            assert_eq!(legal_moves(&twin, seat), legal_moves(&truth, seat));
            for play in [arbitrary.any(&mut dice), arbitrary.near(step.play, &mut dice)] {
                assert_eq!(twin.check(seat, play), truth.check(seat, play));
            }
        }
    }

    fn a_redeal_keeps_nothing_of_the_hidden_cards<G>() {
        for (step, seed) in steps::<G>(24).zip(0..) {
            for viewer in step.viewers() {
                let twin = redealt(step.position, viewer, seed);
                assert_eq!(redealt(twin, viewer, 0), redealt(step.position, viewer, 0));
            }
        }
    }

    fn openings_that_look_alike_are_redealt_alike_and_each_redeal_is_new<G>() {
        let openings: Vec<_> = matches::<G>(200).iter().map(|steps| steps[0].position).collect();
        for (index, &one) in openings.iter().enumerate() {
            let imagine = |position, seed| redealt(position, Viewer::Spectator, seed);
            assert_ne!(imagine(one, 1), imagine(one, 2));
            let alike = |other: &&G| other.view(Viewer::Spectator) == one.view(Viewer::Spectator);
            for &other in openings[..index].iter().filter(alike) {
                let seen = |position| imagine(position, 1).view(Viewer::Omniscient);
                assert_eq!(seen(other), seen(one));
            }
        }
    }

    fn effects_tell_an_onlooker_nothing_that_the_table_does_not_show<G>() {
        for (step, seed) in steps::<G>(24).zip(0..) {
            let (truth, seat) = (step.position, step.seat);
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
                    }
                }
            }
        }
    }
}
