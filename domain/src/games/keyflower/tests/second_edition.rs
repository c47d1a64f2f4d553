//! Where version 2 differs, and what it is meant to achieve.

use super::Card::{Farm, Fountain, Kiln, Warehouse};
use super::Color::{Blue, Green, Red, Yellow};
use super::Phase::{Auction, LastCall, Turns};
use super::Season::{Autumn, Spring, Summer};
use super::*;
use crate::bytes::hmac;
use crate::strategy::{Knowledge, Level};

const MUSTERED: [Color; 8] = [Red, Red, Blue, Blue, Yellow, Yellow, Green, Green];

fn second_edition(seed: [u8; 32]) -> Keyflower {
    Keyflower::deal(
        Setup { players: 2, rules_version: 2, options: Options {} },
        &mut Dealer::new(seed.into()),
    )
}

fn table(season: Season, phase: Phase) -> Keyflower {
    let mut game = Keyflower { season, phase, ..second_edition([7; 32]) };
    game.centre.lots.insert(Kiln);
    game
}

#[test]
fn summer_and_autumn_begin_with_a_muster_that_counts_waiting_workers_and_takes_none_away() {
    for season in [Spring, Summer] {
        let mut game = table(season, Turns);
        let ann = &mut game.villages[ANN];
        ann.reserve = Workers::from_iter([Red, Red, Red, Green]);
        ann.buildings.push(Building { card: Farm, ..Building::default() });
        play(&mut game, &[place(Farm, Green), PASS, PASS]);
        assert_eq!(reserve(&game, ANN), [Red, Red, Red, Blue, Blue, Yellow, Yellow, Green]);
        assert_eq!((game.phase, reserve(&game, BOB)), (Auction, MUSTERED.into()));
    }
}

#[test]
fn a_second_muster_follows_the_opening_auction_but_not_in_spring() {
    for (season, left) in [(Spring, &[Red][..]), (Summer, &MUSTERED[..]), (Autumn, &MUSTERED[..])] {
        let mut game = table(season, Auction);
        game.centre.held[ANN] = Some(Kiln);
        game.villages[ANN].reserve = Workers::from_iter([Green]);
        play(&mut game, &[bid(Kiln, Green), CONFIRM, PASS, PASS]);
        assert_eq!(reserve(&game, ANN), left, "{season}");
    }
}

#[test]
fn the_new_starting_seat_musters_first_and_a_missing_colour_is_not_made_up() {
    let mut game = table(Spring, Turns);
    game.supply = Workers::new([9, 9, 9, 1]);
    let story = play(&mut game, &[PASS, PASS]);
    assert_eq!((game.starter, reserve(&game, BOB)), (BOB, MUSTERED.into()));
    assert_eq!(reserve(&game, ANN), MUSTERED[..7]);
    assert!(story.contains("The supply has no green worker for seat 0."), "{story}");
}

#[test]
fn no_muster_precedes_the_last_call() {
    let mut game = table(Autumn, Turns);
    play(&mut game, &[PASS, PASS]);
    assert_eq!((game.phase, reserve(&game, ANN)), (LastCall, vec![Red, Blue, Yellow, Green]));
}

#[test]
fn the_warehouse_and_the_fountain_score_by_their_edition() {
    for (mut game, points) in [(dealt(2), 2 + 4), (second_edition([7; 32]), 4 + 6)] {
        let built = [Warehouse, Fountain].map(|card| Building { card, ..Building::default() });
        game.villages[ANN].buildings.extend(built);
        assert_eq!(game.breakdown(ANN)[0], points);
    }
}

/// Plays the match that `kharman simulate` deals as `number` from a seed of zeros. Returns its end,
/// and seat 0's lead after spring, before the muster can narrow it.
fn simulated(level: Level, number: u64) -> (Keyflower, i32) {
    let seed = hmac(&[0; 32], &[b"simulate", &number.to_be_bytes()]);
    let (mut game, mut dice, mut lead) = (second_edition(seed), Dice::from_hash(seed), None);
    while let Some(seat) = game.to_move().first() {
        let mut moves = Vec::new();
        game.legal_moves(seat, &mut moves);
        let play = level.choose(&Knowledge::new(&game, seat, 2), &moves, &mut dice).unwrap();
        let mut unmustered = Keyflower { edition: Edition::First, ..game };
        game.apply(seat, play, &mut game::Silent);
        if game.season == Summer && lead.is_none() {
            unmustered.apply(seat, play, &mut game::Silent);
            lead = Some(unmustered.score(ANN) - unmustered.score(BOB));
        }
    }
    (game, lead.unwrap())
}

/// `--nocapture` shows the figures.
#[test]
fn two_player_matches_stay_close_and_every_card_is_played() {
    let (mut best, mut worst, mut leads, mut halves) = (0, 0, 0, 0);
    let (mut shown, mut played) = ([0; Card::ALL.len()], [0; Card::ALL.len()]);
    for (game, lead) in (0..400).map(|number| simulated(Level::Medium, number)) {
        let (ann, bob) = (game.score(ANN), game.score(BOB));
        (best, worst) = (best + ann.max(bob), worst + ann.min(bob));
        if lead != 0 {
            leads += 1;
            halves += 1 + lead.signum() * (ann - bob).signum();
        }
        let unseen: cards::Cards = game.decks.cards().collect();
        Card::all().filter(|&it| !unseen.contains(it)).for_each(|it| shown[it.index()] += 1);
        for village in [game.villages[ANN], game.villages[BOB]] {
            let built = village.buildings.iter().map(|building| building.card);
            built.chain(village.used_skills.iter()).for_each(|it| played[it.index()] += 1);
        }
    }
    let percent = |part: i32, whole: i32| 100.0 * f64::from(part) / f64::from(whole);
    let (loser, leader) = (percent(worst, best), percent(halves, 2 * leads));
    let usage = Card::all().map(|it| (percent(played[it.index()], shown[it.index()]), it));
    let (rarest, card) = usage.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("mean scores {:.1} and {:.1}", f64::from(best) / 400.0, f64::from(worst) / 400.0);
    println!("loser {loser:.1}%, leader after spring {leader:.1}%, {card} {rarest:.1}%");
    assert!(loser >= 70.0 && leader <= 70.0 && rarest >= 10.0);
}
