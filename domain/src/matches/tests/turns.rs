//! A turn is its moves sent singly.

use super::*;

/// Plays the match in turns of random moves, some of them stale, and its twin move by move.
fn play_both_ways(terms: Blueprint, dice: &mut Dice) -> usize {
    let (mut whole, mut singly) = (Scene::seated_on(terms.clone()), Scene::seated_on(terms));
    let mut refusals = 0;
    while let Some(mover) = dice.pick(&whole.state.to_move().iter().collect::<Vec<_>>()) {
        let (number, expected_seq) = (u8::from(mover), Some(whole.state.seq()));
        let first_choice = singly.legal_moves(mover);
        let (mut moves, mut refusal) = (Vec::new(), None);
        for _ in 0..=dice.below(4) {
            let fresh = dice.pick(&singly.legal_moves(mover)).filter(|_| dice.below(8) > 0);
            let play = fresh.or_else(|| dice.pick(&first_choice)).unwrap();
            moves.push(play);
            if refusal.is_none() {
                let command =
                    Command::Play { seat: None, play, expected_seq: None, signature: None };
                refusal = singly.when(number, command).err();
            }
        }
        let turn = Turn { seat: None, moves, expected_seq, signatures: Vec::new() };
        let ruling = whole.state.decide_turn(Caller::Player(player(number)), &turn).unwrap();
        assert_eq!(ruling.refusal, refusal);
        refusals += usize::from(refusal.is_some());
        whole.append(ruling.events);
        assert_eq!(whole.state.head(), singly.state.head());
    }
    assert_eq!(whole.state.status(), Status::Finished);
    refusals
}

#[test]
fn a_turn_leaves_the_log_and_the_refusal_that_its_moves_would_singly() {
    let mut dice = Dice::new(1);
    for game in GameId::ALL {
        for rules_version in game.about().rules_versions() {
            for players in game.about().players.clone() {
                let terms = terms(game.as_str(), &vec![OPEN; players.into()]);
                assert!(play_both_ways(Blueprint { rules_version, ..terms }, &mut dice) > 0);
            }
        }
    }
}
