//! Changed copies of valid input, fed to each of our parsers for a while. CI leaves these out.

mod mutator;
mod proofs;
mod requests;

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use self::mutator::Mutator;

/// A run ends early after this many, since one fault tends to be met again and again.
const MAX_FINDS: usize = 10;

/// Feeds `attempt` until the time is up. It leaves its input in its second argument, says whether
/// that was accepted, and panics on a find.
fn fuzz(mut attempt: impl FnMut(&mut Mutator, &mut Vec<u8>) -> bool) {
    let setting = |name, default| env::var(name).map_or(default, |it| it.parse().unwrap());
    let mut mutator = Mutator::new(setting("KHARMAN_FUZZ_SEED", 1));
    let end = Instant::now() + Duration::from_secs(setting("KHARMAN_FUZZ_SECONDS", 30));
    let (mut accepted, mut refused, mut finds) = (0, 0, 0);
    while Instant::now() < end && finds < MAX_FINDS {
        let mut input = Vec::new();
        match catch_unwind(AssertUnwindSafe(|| attempt(&mut mutator, &mut input))) {
            Ok(true) => accepted += 1,
            Ok(false) => refused += 1,
            Err(_) => {
                println!("the input was {}", input.escape_ascii());
                finds += 1;
            }
        }
    }
    println!("{accepted} accepted, {refused} refused, {finds} finds");
    assert!(finds == 0 && accepted > 0 && refused > 0);
}
