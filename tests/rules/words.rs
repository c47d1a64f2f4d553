//! The Persian tells what the English does, and labels fit buttons.

use std::collections::HashSet;

use kharman_domain::game::{Dice, Language, Seat, Text, Viewer};
use kharman_domain::registry::Registered;

use crate::arbitrary::ArbitraryMoves;
use crate::for_every_game;
use crate::hits::Hits;
use crate::playouts::{Step, legal_moves, steps};

/// The value of a digit in either script.
pub(crate) fn digit(c: char) -> Option<usize> {
    "0123456789۰۱۲۳۴۵۶۷۸۹".chars().position(|it| it == c).map(|it| it % 10)
}

/// The numbers that follow a noun, in order of size.
fn numbers_after(noun: &str, sentence: &str) -> Vec<usize> {
    let sentence = sentence.to_lowercase();
    let mut numbers: Vec<_> =
        sentence.split(noun).skip(1).filter_map(|rest| digit(rest.chars().next()?)).collect();
    numbers.sort_unstable();
    numbers
}

#[track_caller]
fn assert_alike(english: &str, persian: &str) {
    // A refusal may quote a move's `type`.
    let mut words = persian.split(' ').filter(|word| !word.contains('_'));
    assert!(words.all(|word| !word.contains(|c: char| c.is_ascii_alphanumeric())), "{persian}");
    assert!(!persian.is_empty(), "{english}");
    for (en, fa) in [("seat ", "صندلی "), ("row ", "ردیف "), ("slot ", "جایگاه ")] {
        assert_eq!(numbers_after(en, english), numbers_after(fa, persian), "{english} {persian}");
    }
}

/// The labels of a seat's legal moves.
pub(crate) fn labels<G: Registered>(step: &Step<G>, position: &G, seat: Seat) -> Vec<Text> {
    let view = G::any_view(position.view(Viewer::Seat(seat)));
    let label = |play| view.tell_move(step.version, seat, G::any_move(play));
    legal_moves(position, seat).into_iter().map(label).collect()
}

/// No id and no field shows through.
#[track_caller]
fn assert_plain(text: &Text) {
    assert_alike(&text.en, &text.fa);
    assert!(text.en.starts_with(char::is_uppercase), "{text}");
    for words in [&text.en, &text.fa] {
        assert!(!words.contains(['_', '=', '\n']) && !words.contains("  "), "{words}");
    }
}

for_every_game! {
    fn each_label_fits_a_button_and_differs_from_the_others<G>() {
        let mut choices = Hits::of::<G>();
        for step in steps::<G>(12) {
            let labels = labels(&step, &step.position, step.seat);
            labels.iter().for_each(assert_plain);
            for language in [Language::En, Language::Fa] {
                let mut seen = HashSet::new();
                for label in labels.iter().map(|it| it.in_language(language)) {
                    assert!(label.chars().count() <= 80 && seen.insert(label), "{label}");
                }
            }
            choices.count(step.version, labels.len() > 1);
        }
        choices.assert_at_least(200);
    }

    fn a_position_is_a_few_lines_that_end_with_each_seat_and_its_score<G>() {
        for step in steps::<G>(4) {
            let position = step.after();
            for viewer in [Viewer::Seat(step.seat), Viewer::Spectator, Viewer::Omniscient] {
                let lines = G::any_view(position.view(viewer)).tell_position();
                lines.iter().for_each(assert_plain);
                let table = lines.len() - usize::from(step.players);
                assert!((1..=4).contains(&table), "{lines:?}");
                for (seat, line) in Seat::all(step.players).zip(&lines[table..]) {
                    let start = format!("Seat {seat} has {} point", position.score(seat));
                    assert!(line.en.starts_with(&start), "{line}");
                }
            }
        }
    }

    fn each_effect_names_the_same_places_in_both_languages<G>() {
        for step in steps::<G>(12) {
            let (mut position, mut effects) = (step.position, Vec::new());
            position.apply(step.seat, step.play, &mut effects);
            for effect in effects.into_iter().map(G::any_effect) {
                for seen in [Viewer::Omniscient, Viewer::Spectator].map(|it| effect.seen_by(it)) {
                    assert_eq!(seen.tell(Language::En), seen.to_string());
                    assert_alike(&seen.to_string(), &seen.tell(Language::Fa));
                }
            }
        }
    }

    fn each_refusal_names_the_same_places_in_both_languages<G>() {
        let (arbitrary, mut dice) = (ArbitraryMoves::<G>::new(), Dice::new(5));
        let mut refused = 0;
        for step in steps::<G>(12) {
            let legal = dice.pick(&legal_moves(&step.position, step.seat)).unwrap();
            for play in [arbitrary.any(&mut dice), arbitrary.near(legal, &mut dice)] {
                if let Err(refusal) = step.position.check(step.seat, play) {
                    assert_alike(&refusal.reason, refusal.reason_in(Language::Fa));
                    refused += 1;
                }
            }
        }
        assert!(refused > 100);
    }
}
