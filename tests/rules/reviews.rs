//! Reviews of matches made to order.

use kharman_domain::bot::Level;
use kharman_domain::game::{DealSeed, Dice, RulesVersion, Seat, Viewer};
use kharman_domain::matches::{Blueprint, Change, Log, SeatRequest};
use kharman_domain::proof::Secret;
use kharman_domain::registry::{GameId, Move, Options, Ruleset, Table};
use kharman_domain::review::Review;
use kharman_domain::time::Timestamp;

use crate::playouts::{editions, seed};

/// A fifth of what a server spends.
const EFFORT: usize = 20_000_000;

/// A match of two bots, with the position before each move, and the move.
fn duel(
    game: GameId,
    version: RulesVersion,
    levels: [Level; 2],
    seed: DealSeed,
) -> (Log, Vec<(Table, Move)>) {
    let mut table = Ruleset::new(game, version, 2, &Options::default()).unwrap().deal(seed);
    let (mut dice, mut moves, mut choices) = (Dice::new(1), Vec::new(), Vec::new());
    while let Some(seat) = table.to_move().first() {
        let play = table.bot_move(seat, levels[seat.index()], &mut dice).unwrap();
        choices.push((table.clone(), play));
        table.apply(seat, play, None);
        moves.push((seat, play));
    }
    let mut blueprint = Blueprint::new(game, levels.map(|level| SeatRequest::Bot { level }).into());
    (blueprint.rules_version, blueprint.seed) = (version, Some(seed));
    let (id, secret) = ([0; 16].into(), Secret::from([0; 32]));
    let creation = blueprint.settle(id, [0; 16].into(), &secret).unwrap();
    let records =
        Change::create(creation, secret, Timestamp::from_millis(0), &moves).unwrap().records;
    (Log { id, secret, records }, choices)
}

#[test]
fn a_review_blames_random_play_and_suggests_only_other_legal_moves() {
    for (game, version) in editions() {
        let (log, choices) =
            duel(game, version, [Level::Medium, Level::Easy], seed(&mut Dice::new(1)));
        let items = Review::with_effort(&log, EFFORT).unwrap().items;
        assert_eq!(items.len(), choices.len());
        for (item, (table, play)) in items.iter().zip(choices) {
            let mut others = table.legal_moves(item.seat);
            others.retain(|&other| other != play);
            assert!(item.best.is_none_or(|best| others.contains(&best)), "{game}: {item:?}");
            assert_eq!(item.best.is_some(), item.loss > 0.0, "{game}: {item:?}");
            assert!((item.win_chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{game}: {item:?}");
        }
        assert!(items.iter().any(|it| it.seat != Seat::FIRST && it.loss > 0.05), "{game}");
    }
}

/// What `other` gains over `play`, in playouts from what the mover knows.
fn gain(table: &Table, seat: Seat, play: Move, other: Move) -> f64 {
    const DEALS: u32 = 100;
    let wins = |play, deal: u32| {
        let (mut table, mut dice) = (table.clone(), Dice::new(deal.into()));
        table.redeal(Viewer::Seat(seat), &mut dice);
        table.apply(seat, play, None);
        table.play_out(Level::Medium, &mut dice);
        f64::from(table.ranks()[seat.index()] == 1)
    };
    (0..DEALS).map(|deal| wins(other, deal) - wins(play, deal)).sum::<f64>() / f64::from(DEALS)
}

#[test]
fn a_review_flags_a_move_that_playouts_show_to_be_a_blunder() {
    for &game in GameId::ALL {
        let blunder = (0..40).find_map(|number| {
            let (version, seed) = (game.about().newest_edition(), seed(&mut Dice::new(number)));
            let (log, choices) = duel(game, version, [Level::Medium, Level::Easy], seed);
            let index = choices.iter().position(|(table, play)| {
                let seat = table.to_move().first().unwrap();
                let sensible = table.bot_move(seat, Level::Medium, &mut Dice::new(0)).unwrap();
                seat != Seat::FIRST && gain(table, seat, *play, sensible) >= 0.3
            })?;
            Some((log, index, choices[index].clone()))
        });
        let (log, index, (table, play)) = blunder.unwrap();
        let item = &Review::with_effort(&log, EFFORT).unwrap().items[index];
        let borne_out = item.best.map(|best| gain(&table, item.seat, play, best));
        assert!(borne_out > Some(0.05), "{game}: {item:?}");
    }
}

/// Keyflower's last season hides nothing, so a few playouts may all agree.
#[test]
fn a_review_is_never_sure_of_a_loss_far_from_the_end() {
    let (log, _) =
        duel("keyflower".parse().unwrap(), 1, [Level::Medium; 2], seed(&mut Dice::new(1)));
    let items = Review::with_effort(&log, EFFORT).unwrap().items;
    let losses: Vec<_> = items.iter().rev().skip(20).filter(|it| it.loss > 0.05).collect();
    assert!(!losses.is_empty());
    assert!(losses.iter().all(|it| it.loss_error > 0.0), "{losses:?}");
}
