//! What holds of every position of every game.

use kharman_domain::game::{Dice, Language, Seat, Seats, Silent, Viewer};

use crate::arbitrary::ArbitraryMoves;
use crate::for_every_game;
use crate::hits::Hits;
use crate::playouts::{legal_moves, matches, steps};

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

for_every_game! {
    fn play_always_ends<G>() {
        for steps in matches::<G>(500) {
            assert_eq!(steps.last().unwrap().after().to_move(), Seats::NONE);
        }
    }

    fn components_are_conserved_by_moves_and_redeals<G>() {
        let mut dice = Dice::new(2);
        for steps in matches::<G>(24) {
            let census = sorted(steps[0].position.census());
            for step in steps {
                let mut position = step.after();
                position.redeal(Viewer::Seat(step.seat), &mut dice);
                assert_eq!(sorted(position.census()), census, "after {:?}", step.play);
            }
        }
    }

    fn to_move_is_exactly_the_seats_with_moves<G>() {
        for step in steps::<G>(100) {
            let position = step.after();
            let has_moves = |&seat: &Seat| !legal_moves(&position, seat).is_empty();
            assert_eq!(position.to_move(), Seat::all(step.players).filter(has_moves).collect());
        }
    }

    fn a_list_holds_at_most_256_moves_each_legal_and_listed_once<G>() {
        for step in steps::<G>(60) {
            let moves = legal_moves(&step.position, step.seat);
            assert!(moves.len() <= 256);
            for (index, play) in moves.iter().enumerate() {
                assert!(!moves[..index].contains(play), "{play:?} is listed twice");
                assert_eq!(step.position.check(step.seat, *play), Ok(()), "{play:?}");
            }
        }
    }

    fn the_list_and_the_validator_agree_on_arbitrary_moves<G>() {
        let (arbitrary, mut dice) = (ArbitraryMoves::<G>::new(), Dice::new(3));
        let (mut allowed, mut refused) = (Hits::of::<G>(), Hits::of::<G>());
        for step in steps::<G>(36) {
            let rulebook = G::ABOUT.rulebook(step.version).unwrap().in_language(Language::En);
            let moves = legal_moves(&step.position, step.seat);
            for _ in 0..3 {
                let legal = dice.pick(&moves).unwrap();
                for play in [arbitrary.any(&mut dice), arbitrary.near(legal, &mut dice)] {
                    let verdict = step.position.check(step.seat, play);
                    assert_eq!(verdict.is_ok(), moves.contains(&play), "{play:?}: {verdict:?}");
                    allowed.count(step.version, verdict.is_ok());
                    refused.count(step.version, verdict.is_err());
                    if let Err(refusal) = verdict {
                        assert!(rulebook.contains(&format!("**{}**", refusal.rule)), "{refusal}");
                    }
                }
            }
        }
        allowed.assert_at_least(500);
        refused.assert_at_least(500);
    }

    fn a_damaged_log_of_illegal_moves_causes_no_panic<G>() {
        let (arbitrary, mut dice) = (ArbitraryMoves::<G>::new(), Dice::new(4));
        for step in steps::<G>(12).step_by(40) {
            let mut position = step.position;
            let seats: Vec<_> = Seat::all(step.players).collect();
            for _ in 0..400 {
                let seat = dice.pick(&seats).unwrap();
                position.apply(seat, arbitrary.any(&mut dice), &mut Vec::new());
                position.view(Viewer::Seat(seat));
                legal_moves(&position, seat);
            }
            assert_eq!(position.breakdown(step.seat).len(), G::sources(step.version).len());
        }
    }

    fn the_breakdown_adds_up_to_the_score<G>() {
        for step in steps::<G>(60) {
            let position = step.after();
            for seat in Seat::all(step.players) {
                assert_eq!(position.breakdown(seat).iter().sum::<i32>(), position.score(seat));
            }
        }
    }

    fn every_move_is_told_and_telling_changes_nothing<G>() {
        let catalogues: Vec<_> = G::ABOUT.rules_versions().map(G::cards).collect();
        let mut acquired = Hits::of::<G>();
        for step in steps::<G>(60) {
            let cards = &catalogues[usize::from(step.version) - 1];
            let (mut position, mut effects) = (step.position, Vec::new());
            position.apply(step.seat, step.play, &mut effects);
            assert_eq!(position, step.after());
            assert!(!effects.is_empty(), "{:?} has no effect", step.play);
            for (_, id, _) in effects.iter().filter_map(G::playing) {
                assert!(cards.iter().any(|card| card.id == id), "{id} is not in the catalogue");
            }
            for (_, id) in effects.iter().filter_map(G::acquisition) {
                assert!(cards.iter().any(|card| card.id == id), "{id} is not in the catalogue");
                acquired.count(step.version, true);
            }
        }
        acquired.assert_at_least(100);
    }

    fn the_state_is_small_and_silent_play_does_not_allocate<G>() {
        assert!(size_of::<G>() <= 1024, "{} bytes", size_of::<G>());
        let mut moves = Vec::with_capacity(256);
        for mut step in steps::<G>(60) {
            let allocations = allocation_counter::measure(|| {
                moves.clear();
                step.position.legal_moves(step.seat, &mut moves);
                step.position.apply(step.seat, step.play, &mut Silent);
                step.position.score(step.seat);
            });
            assert_eq!(allocations.count_total, 0, "{:?}", step.play);
        }
    }
}
