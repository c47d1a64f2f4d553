//! Putting one node's services together.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use quick_cache::sync::Cache;
use strum::VariantArray;
use tokio::sync::{Semaphore, watch};

use super::JobKind;
use crate::app::{
    AccountStore, Accounts, Activity, ActivityStore, Admission, AppStore, Apps, Archive,
    ArrangementStore, Arranger, AuditLog, AuditStore, Bots, ChangeFeeds, ChangeStore, Clocks,
    Commands, CommitLog, Counter, Courier, Director, Directory, Dispatcher, DispatcherState,
    Environment, Error, ExportStore, Exports, FairQueue, FinishingOrder, Histories, Indexer,
    JobStore, Jobs, KeyStore, LabelStore, Labels, Lanes, Ledger, LedgerStore, ListingStore, Locks,
    MatchFeeds, MatchJournal, MatchStore, Matchmaker, Moves, Presenter, ProjectionId, Projector,
    ProjectorTask, Queries, RUNNER_CAPACITY, Rater, RatingRecount, RatingStore, Ratings,
    RecentChanges, Rematches, Result, RetryKeys, ReviewStore, Reviewer, Reviews, Runner, Runtime,
    Scheduler, SeekStore, Seeks, Signer, Statistics, StatisticsStore, TABLES_AT_ONCE, Tail, Task,
    ThreadPool, Topics, TournamentJournal, TournamentStore, Tournaments, Uptime, WebhookStore,
    Webhooks, Withdrawals,
};
use crate::player::TokenHash;

/// How many matches one kind of job reads at once after a sweep.
const SWEPT_READS: usize = 2;
/// What logs and metrics call the projectors, when one of them meets a damaged match.
const FOLLOWERS: &str = "followers";

/// A struct literal whose fields before the semicolon are clones of the variables named.
macro_rules! service {
    ($name:ident { $($shared:ident $(: $source:ident)?),+ $(; $($own:ident: $value:expr),+)? }) => {
        $name { $($shared: service!(@clone $shared $($source)?),)+ $($($own: $value,)+)? }
    };
    (@clone $field:ident) => { $field.clone() };
    (@clone $field:ident $source:ident) => { $source.clone() };
}

/// The adapters for all ports but those of the store.
pub struct Ports {
    pub environment: Environment,
    pub signer: Arc<dyn Signer>,
    pub runtime: Arc<dyn Runtime>,
    pub courier: Arc<dyn Courier>,
    pub bot_threads: Arc<dyn ThreadPool>,
    /// Apart from the bots' threads, so that a review keeps no bot waiting.
    pub review_threads: Arc<dyn ThreadPool>,
}

/// One node's use cases. Any number of nodes may share a store.
pub struct App {
    pub tail: Arc<Tail>,
    pub directory: Arc<Directory>,
    pub accounts: Arc<Accounts>,
    pub apps: Apps,
    pub activity: Arc<Activity>,
    pub webhooks: Webhooks,
    pub moves: Moves,
    pub commands: Arc<Commands>,
    pub queries: Queries,
    pub match_feeds: Arc<MatchFeeds>,
    pub change_feeds: Arc<ChangeFeeds>,
    pub seeks: Seeks,
    pub rematches: Rematches,
    pub tournaments: Tournaments,
    pub statistics: Statistics,
    pub ratings: Ratings,
    pub reviews: Reviews,
    pub exports: Exports,
    pub ledger: Ledger,
    pub audit_log: Arc<AuditLog>,
    /// What must be kept running for as long as the node serves.
    pub tasks: Vec<Arc<dyn Task>>,
    log: Arc<dyn CommitLog>,
    uptime: Arc<Uptime>,
}

impl App {
    /// Starts a node that treats the bearer of `operator_token` as the operator.
    #[expect(clippy::too_many_lines, reason = "it lists every service once, in one place")]
    pub async fn start<S>(
        store: &Arc<S>,
        ports: Ports,
        operator_token: Option<&str>,
    ) -> Result<Self>
    where
        S: CommitLog + KeyStore + JobStore + FinishingOrder + AccountStore + ChangeStore + 'static,
        S: MatchStore + ListingStore + ArrangementStore + SeekStore + TournamentStore,
        S: StatisticsStore + RatingStore + ReviewStore + ExportStore + LedgerStore + AuditStore,
        S: AppStore + LabelStore + ActivityStore + WebhookStore,
    {
        let Ports { environment, signer, runtime, courier, bot_threads, review_threads } = ports;
        let tail = Tail::new(store.clone());
        let uptime = Uptime::new(store.clone(), tail.clone(), environment.clone());
        let directory = Directory::new(
            store,
            tail.clone(),
            environment.clone(),
            operator_token.map(TokenHash::of),
        );
        let labels = Labels::new(store.clone());
        let topics = Topics::new(directory.clone());
        let journal = MatchJournal { store: store.clone(), uptime: uptime.clone() };
        let matches = Runner::new(journal, environment.clone());
        let audit_log = Arc::new(service!(AuditLog { store, matches, environment }));
        let presenter = Arc::new(service!(Presenter {
            directory, arrangements: store, labels, tail, audit_log; tournaments: Cache::new(RUNNER_CAPACITY)
        }));
        let tournaments =
            Runner::new(TournamentJournal { store: store.clone() }, environment.clone());
        let reporter = runtime.clone();
        let archive = Archive::new(store.clone(), move |id, why| {
            reporter.report(FOLLOWERS, &Error::Damaged(id, why));
        });
        let projector = |id, projection| Projector::new(id, projection, store.clone());

        let retry_keys = Arc::new(service!(RetryKeys { store, directory }));

        let admission =
            Arc::new(service!(Admission { directory, listings: store; creators: Locks::new() }));
        let arranger =
            Arc::new(service!(Arranger { store, matches, directory, labels, uptime, environment }));
        let commands = Arc::new(service!(Commands {
            matches,
            presenter,
            retry_keys,
            admission,
            arranger,
            labels,
            environment
        }));
        let matchmaker = Arc::new(
            service!(Matchmaker { store, arranger, directory, environment; locks: Locks::new() }),
        );
        let director = Arc::new(service!(Director {
            store, runner: tournaments, matches, arranger, environment;
            locks: Locks::new(), turns: FairQueue::new(TABLES_AT_ONCE)
        }));
        let withdrawals = Arc::new(service!(Withdrawals {
            accounts: store,
            directory,
            listings: store,
            seeks: store,
            commands,
            arranger,
            director,
            environment
        }));
        let swept_reads = || Semaphore::new(SWEPT_READS);
        let jobs = service!(Jobs {
            arranger, matchmaker, director, withdrawals;
            clocks: service!(Clocks {
                matches, uptime, environment; swept_reads: swept_reads(), damaged: Mutex::default()
            }),
            bots: service!(Bots {
                matches, leases: store, threads: bot_threads, environment;
                lanes: Lanes::new(bot_threads.threads()), swept_reads: swept_reads()
            }),
            reviewer: service!(Reviewer {
                store, matches, leases: store, threads: review_threads, environment
            })
        });
        let scheduler =
            Scheduler::new(store.clone(), jobs, runtime.clone(), tail.clone(), environment.clone());
        let recent = Arc::new(RecentChanges::default());
        let accounts =
            Arc::new(service!(Accounts { store, directory, retry_keys, withdrawals, environment }));
        let activity = Arc::new(service!(Activity {
            store, directory, labels, tail; recent: RwLock::default(), changes: watch::Sender::new(())
        }));
        let dispatcher = Arc::new(service!(Dispatcher {
            store, activity, courier, runtime, environment; state: DispatcherState::default()
        }));
        // Caches come first, so that a subscriber who is woken finds them up to date.
        tail.set_observers(&[
            directory.clone(),
            matches.clone(),
            tournaments.clone(),
            scheduler.clone(),
            recent.clone(),
            topics.clone(),
            activity.clone(),
            dispatcher.clone(),
        ]);

        let rater = Arc::new(service!(Rater { store, archive }));
        let statistics =
            projector(ProjectionId::Statistics, Arc::new(service!(Counter { store, archive })));
        let ratings = projector(ProjectionId::Ratings, rater.clone());
        let draft = projector(ProjectionId::Recount, rater);
        let index =
            projector(ProjectionId::ExportIndex, Arc::new(service!(Indexer { store, archive })));
        let ledger = projector(ProjectionId::Ledger, store.clone());
        let mut tasks: Vec<Arc<dyn Task>> =
            vec![tail.clone(), uptime.clone(), scheduler.clone(), dispatcher];
        tasks.push(Arc::new(service!(RatingRecount { store, draft, runtime })));
        for projector in [&statistics, &ratings, &index, &ledger] {
            tasks.push(Arc::new(service!(ProjectorTask {
                projector, tail, runtime; caught_up_at: Mutex::default()
            })));
        }

        uptime.start().await?;
        tail.read().await?;
        Ok(service!(Self {
            tail, directory, commands, accounts, activity, audit_log, log: store, uptime;
            apps: service!(Apps { store, users: store, accounts, retry_keys, environment }),
            webhooks: service!(Webhooks { store, activity, courier, retry_keys, environment }),
            moves: service!(Moves { matches, presenter, retry_keys, uptime }),
            queries: service!(Queries {
                matches, presenter, directory, labels, listings: store; histories: Histories::default()
            }),
            match_feeds: Arc::new(service!(MatchFeeds { matches, presenter, topics })),
            change_feeds: Arc::new(service!(ChangeFeeds {
                store, matches, presenter, topics, tail, recent
            })),
            seeks: service!(Seeks {
                store, ratings: store, matchmaker, arranger, retry_keys, topics, environment
            }),
            rematches: service!(Rematches {
                store, matches, arranger, commands, admission, directory, retry_keys
            }),
            tournaments: service!(Tournaments {
                store, runner: tournaments, director, directory, retry_keys, topics, signer,
                environment
            }),
            statistics: service!(Statistics { store, projector: statistics }),
            ratings: service!(Ratings { store, projector: ratings, directory }),
            reviews: service!(Reviews { store, matches, scheduler, audit_log, environment }),
            exports: service!(Exports { store, order: store, matches, signer, audit_log }),
            ledger: service!(Ledger { store, projector: ledger, signer }),
            tasks: tasks
        }))
    }

    /// The names under which background work reports its failures.
    pub fn duties(&self) -> impl Iterator<Item = &'static str> {
        let jobs = JobKind::VARIANTS.iter().map(|kind| kind.name());
        self.tasks.iter().map(|task| task.name()).chain(jobs).chain([FOLLOWERS])
    }

    /// Fails unless the store answers, and takes writes as far as is known.
    pub async fn check_ready(&self) -> Result<()> {
        self.log.ping().await?;
        self.tail.sync().await
    }

    /// Records that the node has turned a player away through no fault of theirs, so that clocks
    /// get the grace of an outage.
    pub fn note_outage(&self) {
        self.uptime.note_outage();
    }
}
