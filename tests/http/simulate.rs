//! `kharman simulate`, with house bots and with programs.

use std::fs;

use crate::support::*;

/// Plays the first legal move, and keeps what it is sent.
const FIRST_MOVER: &str = r#"while read -r match; do
  echo "$match" >>seen
  moves=${match#*'"legal_moves":['}
  printf '\n%s}\r\n' "${moves%%\}*}"
done
echo done >>ends"#;

fn simulate(flags: &[&str]) -> Run {
    Run::of(kharman(&["simulate", "--seed", SEED]).args(flags))
}

#[test]
fn a_program_is_sent_its_seats_match_and_is_started_once_a_thread() {
    for game in GAMES {
        let reports = ["1", "2"].map(|threads| {
            let folder = tempfile::tempdir().unwrap();
            let file = |name| folder.path().join(name);
            fs::write(file("bot.sh"), FIRST_MOVER).unwrap();
            let mut command = kharman(&["simulate", "--game", game, "--seed", SEED, "--json"]);
            command.args([
                "--bots",
                "exec:sh bot.sh,medium",
                "--matches",
                "2",
                "--threads",
                threads,
            ]);
            let output = Run::of(command.current_dir(&folder)).ends(0, "").output;
            let mut report: Value = output.parse().unwrap();
            assert_eq!(
                fs::read_to_string(file("ends")).unwrap().lines().count().to_string(),
                threads
            );
            if threads == "1" {
                let seen = fs::read_to_string(file("seen")).unwrap();
                assert_eq!(seen.lines().count(), report["bots"][0]["moves"]);
                seen.lines().for_each(|line| assert_hides_all_else(&line.parse().unwrap()));
            }
            report["seconds"].take();
            report
        });
        assert_eq!(reports[0], reports[1]);
        assert_eq!(each(list(&reports[0]["bots"]), "/command"), json!(["sh bot.sh", null]));
        assert_eq!(each(list(&reports[0]["bots"]), "/level"), json!([null, "medium"]));
    }
}

fn assert_hides_all_else(seen: &Value) {
    assert!(seen["seed"].is_null() && seen["head"] == "0".repeat(64), "{seen}");
    assert!(list(&seen["to_move"]).contains(&seen["seat"]));
    let rival = usize::from(seen["seat"] == 0);
    assert_eq!(seen["seats"][rival]["level"], "medium");
    assert!(seen["view"]["seats"][rival]["hand"].is_null());
}

#[test]
fn a_program_that_crashes_stalls_or_talks_nonsense_ends_the_run_with_the_cause() {
    let faults = [
        (
            "read -r match; exit 3",
            "line 1 of its output: the program ended without a move (exit status: 3)",
        ),
        ("no-such-program", "exit status: 127"),
        ("sleep 600; true", "no move came within 1 s"),
        ("yes ''", "no move came within 1 s"),
        ("echo; echo thinking", "line 2 of its output: bad JSON"),
        ("echo 7", "a move is an object\nit wrote: 7\nit was sent: {\"id\""),
        (r#"echo '{"type":"orchard.end_turn"}'"#, "taking a market card (O3)"),
        (r#"echo '{"type":"keyflower.pass"}'"#, "this match is of orchard, not keyflower"),
        ("cat /dev/zero | tr '\\0' x", "the line is over 65536 bytes"),
    ];
    at_once(faults.len(), |index| {
        let (command, cause) = faults[index];
        let patience = if cause.contains("within") { "1" } else { "100" };
        let bots = format!("easy,exec:{command}");
        simulate(&[
            "--game",
            "orchard",
            "--bots",
            &bots,
            "--threads",
            "1",
            "--move-timeout",
            patience,
        ])
        .ends(2, "match 1, bot 2 in seat 1: line")
        .ends(2, cause);
    });
}

#[test]
fn the_report_has_the_mean_top_and_bottom_score() {
    let run =
        simulate(&["--game", "orchard", "--bots", "medium,easy", "--json", "--matches", "200"]);
    let report: Value = run.ends(0, "").output.parse().unwrap();
    let [best, worst] = ["mean_best", "mean_worst"].map(|it| report[it].as_f64().unwrap());
    assert!((20.0..35.0).contains(&best) && (0.0..best - 5.0).contains(&worst), "{report}");
}

#[test]
fn bad_flags_are_named() {
    let with = |bots, version| {
        simulate(&["--game", "orchard", "--bots", bots, "--rules-version", version])
    };
    with("easy,easy", "99").ends(2, "`--rules-version`: the latest rules of orchard are version");
    with("easy", "1").ends(2, "`--bots`: orchard is for 2 to 4");
    with("easy,exec:", "1").ends(2, "exec: needs a command");
    with("easy,exec:bot a,b", "1").ends(2, "no comma in the command");
}
