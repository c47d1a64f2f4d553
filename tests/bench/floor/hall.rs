//! The floor's players and matches, and the way of a command through them.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use actix_web::web::Bytes;
use anyhow::{Context, Result};
use kharman_domain::matches::{Blueprint, Change, Command, Match, MatchId};
use kharman_domain::player::{Caller, Name, Player, PlayerId, TokenHash};
use kharman_domain::proof::Secret;
use kharman_domain::time::Timestamp;
use parking_lot::RwLock;
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, mpsc};

use super::journal::{Entry, Journal, Key};
use crate::random;

pub(super) struct Hall {
    journal: Journal,
    tokens: RwLock<HashMap<TokenHash, PlayerId>>,
    accounts: RwLock<HashMap<PlayerId, Account>>,
    matches: RwLock<HashMap<MatchId, Arc<Mutex<Live>>>>,
}

/// Who sends a command, under which retry key, and from which program.
#[derive(Clone, Copy)]
pub(super) struct Sender<'a> {
    pub(super) player: PlayerId,
    pub(super) key: Option<&'a [u8]>,
    pub(super) client: Option<&'a str>,
}

struct Account {
    name: Name,
    streams: Vec<Stream>,
}

struct Stream {
    client: Option<String>,
    frames: mpsc::UnboundedSender<Bytes>,
}

struct Live {
    state: Match,
    keys: Vec<Key>,
}

impl Hall {
    pub(super) fn new(journal: Journal) -> Self {
        let (tokens, accounts, matches) = Default::default();
        Self { journal, tokens, accounts, matches }
    }

    /// Players are made before the measured time, so they are not stored.
    pub(super) fn register(&self, name: Name) -> (PlayerId, String) {
        let (id, token) = (PlayerId::from(random::bytes()), hex::encode(random::bytes::<32>()));
        self.accounts.write().insert(id, Account { name, streams: Vec::new() });
        self.tokens.write().insert(TokenHash::of(&token), id);
        (id, token)
    }

    pub(super) fn bearer(&self, token: &str) -> Option<PlayerId> {
        self.tokens.read().get(&TokenHash::of(token)).copied()
    }

    pub(super) fn follow(
        &self,
        player: PlayerId,
        client: Option<&str>,
    ) -> mpsc::UnboundedReceiver<Bytes> {
        let (frames, receiver) = mpsc::unbounded_channel();
        if let Some(account) = self.accounts.write().get_mut(&player) {
            account.streams.push(Stream { client: client.map(str::to_owned), frames });
        }
        receiver
    }

    pub(super) async fn create(&self, sender: Sender<'_>, blueprint: Blueprint) -> Result<Bytes> {
        let (now, secret) = (now()?, Secret::from(random::bytes()));
        // Ids rise with time, as the server's do, which keeps live matches together on disk.
        let mut id = random::bytes::<16>();
        id[..8].copy_from_slice(&now.millis().to_be_bytes());
        let creation = blueprint.settle(id.into(), sender.player, &secret)?;
        let Change { state, records, .. } = Change::create(creation, secret, now, &[])?;
        self.journal.append(Entry::new(&state, records, Some(secret), None)).await?;
        let live = Live { state: state.clone(), keys: Vec::new() };
        self.matches.write().insert(state.id(), Arc::new(Mutex::new(live)));
        self.show(&state, sender)
    }

    pub(super) async fn command(
        &self,
        sender: Sender<'_>,
        id: MatchId,
        command: Command,
    ) -> Result<Bytes> {
        let live = self.matches.read().get(&id).cloned().context("no such match is in play")?;
        let mut live = live.lock().await;
        let key = sender.key.map(|key| {
            let hash = Sha256::new().chain_update(sender.player.as_bytes()).chain_update(key);
            let hash = hash.finalize();
            std::array::from_fn(|index| hash[index])
        });
        // A retry is answered with the match as it is now.
        if key.is_none_or(|key| !live.keys.contains(&key)) {
            let events = live.state.decide(Caller::Player(sender.player), command)?;
            let Change { state, records, .. } = Change::new(&live.state, events, now()?, &[])?;
            self.journal.append(Entry::new(&state, records, None, key)).await?;
            live.state = state;
            live.keys.extend(key);
        }
        if live.state.status().is_over() {
            self.matches.write().remove(&id);
        }
        self.show(&live.state, sender)
    }

    /// Renders each player's view once, sends it down their streams, and returns the sender's.
    fn show(&self, state: &Match, sender: Sender<'_>) -> Result<Bytes> {
        let accounts = self.accounts.read();
        let named = |id| Player { id, name: accounts.get(&id).map(|it| it.name.clone()) };
        let players: Vec<_> = state.players().into_iter().map(named).collect();
        let mut answer = None;
        for player in &players {
            let viewpoint = state.viewpoint_after_command(Caller::Player(player.id), None);
            let mut frame = Vec::with_capacity(2048);
            write!(frame, "event: match\nid: {}\ndata: ", state.seq())?;
            let start = frame.len();
            serde_json::to_writer(&mut frame, &state.snapshot(viewpoint, &players))?;
            let json = start..frame.len();
            frame.extend(b"\n\n");
            let (frame, is_sender) = (Bytes::from(frame), player.id == sender.player);
            let account = accounts.get(&player.id).context("a seat has an unknown player")?;
            for Stream { client, frames } in &account.streams {
                if !(is_sender && client.is_some() && client.as_deref() == sender.client) {
                    frames.send(frame.clone()).ok();
                }
            }
            if is_sender {
                answer = Some(frame.slice(json));
            }
        }
        answer.context("the sender has no seat")
    }
}

pub(super) fn now() -> Result<Timestamp> {
    let millis = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
    Ok(Timestamp::from_millis(millis.try_into()?))
}
