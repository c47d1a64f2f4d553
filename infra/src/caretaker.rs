//! Runs a node's background work. What that is, and when, is the domain's to say.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use kharman_domain::app::{App, Chore, Duty, Error, ErrorKind};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};

use crate::Meters;

/// A failure that goes on is logged again after this long.
const REMIND_AFTER: Duration = Duration::from_mins(1);

/// Does the node's background work for as long as it is polled.
pub async fn take_care(app: Arc<App>, mut chores: mpsc::Receiver<Chore>, meters: Meters) {
    let duties = app.take_up_duties().into_iter().map(|duty| perform(duty, meters.clone()));
    let do_chores = async {
        while let Some(chore) = chores.recv().await {
            app.job_for(chore).map(tokio::spawn);
        }
    };
    tokio::join!(join_all(duties), do_chores);
}

/// Does a duty's rounds for as long as it is polled, and logs and counts what they tell.
pub async fn perform(duty: Arc<dyn Duty>, meters: Meters) {
    let name = duty.name();
    let mut logged = HashMap::<ErrorKind, Instant>::new();
    loop {
        let round = Arc::clone(&duty).round().await;
        for job in round.jobs {
            tokio::spawn(job);
        }
        if let Some(backlog) = round.backlog {
            meters.set_backlog(name, backlog);
        }
        logged.retain(|_, at| at.elapsed() < REMIND_AFTER);
        for error in round.failures {
            let cause = error.kind();
            meters.count_failure(name, cause);
            // Each damaged match is named. Any other failure comes in bursts.
            if matches!(error, Error::Damaged(..)) || !logged.contains_key(&cause) {
                logged.insert(cause, Instant::now());
                tracing::warn!(duty = name, cause = cause.as_str(), %error, "background work failed");
            }
        }
        if round.rest.is_zero() {
            tokio::task::yield_now().await;
        } else {
            sleep(round.rest).await;
        }
    }
}
