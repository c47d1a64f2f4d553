//! Room for only so many of something at once, shared out by origin and then by player.
//!
//! While there is room, anyone may take it. When there is none, a newcomer gets the oldest slot of
//! the heaviest holder, unless that would only make the newcomer the heavier of the two.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use tokio_util::sync::CancellationToken;

use super::client::{Client, Origin};
use super::shedding::Shedder;
use crate::http::problem::Problem;

pub(crate) struct Slots {
    most: usize,
    most_each: Option<usize>,
    holders: Mutex<Holders>,
    pub(crate) taken: Gauge,
    shedder: Shedder,
}

/// A slot, which is free again when this is dropped.
pub(crate) struct Slot {
    slots: Arc<Slots>,
    ticket: Ticket,
    evicted: CancellationToken,
}

/// Whose a slot is, and a number that rises with each one taken.
type Ticket = (Client, u64);

#[derive(Default)]
struct Holders {
    tickets: BTreeMap<Ticket, CancellationToken>,
    by_origin: BTreeMap<Origin, usize>,
    by_client: BTreeMap<Client, usize>,
    issued: u64,
}

impl Slots {
    pub(crate) fn new(most: usize, most_each: Option<usize>, shedder: Shedder) -> Arc<Self> {
        let (holders, taken) = Default::default();
        Arc::new(Self { most, most_each, holders, taken, shedder })
    }

    pub(crate) fn take(self: &Arc<Self>, client: Client) -> Result<Slot, Problem> {
        self.take_with(client, CancellationToken::new())
    }

    /// Takes a slot whose eviction cancels `evicted`.
    pub(crate) fn take_with(
        self: &Arc<Self>,
        client: Client,
        evicted: CancellationToken,
    ) -> Result<Slot, Problem> {
        let mut holders = self.holders.lock();
        if let Some(most) = self.most_each.filter(|&most| holders.held_by(client) >= most) {
            let detail = format!("you have {most} {} open; let one end first", self.shedder.limit);
            return Err(self.shedder.over_limit(client.origin, detail));
        }
        if holders.tickets.len() >= self.most {
            match holders.heavier_than(client) {
                Some(heavier) => self.evict(&mut holders, heavier),
                None if client.origin == Origin::Operator => {}
                None => {
                    self.shedder.record(client.origin);
                    return Err(self.shedder.no_room(holders.held_at(client.origin) > 1));
                }
            }
        }
        Ok(self.issue(&mut holders, client, evicted))
    }

    /// Takes a slot without fail, evicting the heaviest holder even if that is `client`. It is for
    /// a caller whose token has not been looked up yet, and who may be a light one.
    pub(crate) fn force(self: &Arc<Self>, client: Client, evicted: CancellationToken) -> Slot {
        let mut holders = self.holders.lock();
        if holders.tickets.len() >= self.most
            && let Some(heaviest) = holders.heaviest()
        {
            self.evict(&mut holders, heaviest);
        }
        self.issue(&mut holders, client, evicted)
    }

    fn issue(
        self: &Arc<Self>,
        holders: &mut Holders,
        client: Client,
        evicted: CancellationToken,
    ) -> Slot {
        self.taken.inc();
        Slot { slots: Arc::clone(self), ticket: holders.add(client, evicted.clone()), evicted }
    }

    fn evict(&self, holders: &mut Holders, client: Client) {
        if let Some(evicted) = holders.oldest(client).and_then(|it| holders.remove(it)) {
            self.taken.dec();
            self.shedder.record(client.origin);
            evicted.cancel();
        }
    }
}

impl Slot {
    /// Resolves when the slot has gone to a lighter caller, with the answer for its holder.
    pub(crate) async fn evicted(&self) -> Problem {
        self.evicted.cancelled().await;
        self.slots.shedder.no_room(true)
    }

    /// Waits for `future`, unless the slot is lost first.
    pub(crate) async fn hold<T>(&self, future: impl Future<Output = T>) -> Result<T, Problem> {
        tokio::select! {
            biased;
            output = future => Ok(output),
            problem = self.evicted() => Err(problem),
        }
    }

    /// Counts the slot as `client`'s from now on.
    pub(crate) fn pass_to(&mut self, client: Client) {
        if self.ticket.0 != client {
            let mut holders = self.slots.holders.lock();
            if let Some(evicted) = holders.remove(self.ticket) {
                self.ticket = holders.add(client, evicted);
            }
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if self.slots.holders.lock().remove(self.ticket).is_some() {
            self.slots.taken.dec();
        }
    }
}

impl Holders {
    fn add(&mut self, client: Client, evicted: CancellationToken) -> Ticket {
        self.issued += 1;
        self.tickets.insert((client, self.issued), evicted);
        *self.by_origin.entry(client.origin).or_default() += 1;
        *self.by_client.entry(client).or_default() += 1;
        (client, self.issued)
    }

    fn remove(&mut self, ticket @ (client, _): Ticket) -> Option<CancellationToken> {
        let evicted = self.tickets.remove(&ticket)?;
        count_down(self.by_origin.entry(client.origin));
        count_down(self.by_client.entry(client));
        Some(evicted)
    }

    fn held_at(&self, origin: Origin) -> usize {
        self.by_origin.get(&origin).copied().unwrap_or_default()
    }

    fn held_by(&self, client: Client) -> usize {
        self.by_client.get(&client).copied().unwrap_or_default()
    }

    fn oldest(&self, client: Client) -> Option<Ticket> {
        self.tickets.range((client, 0)..=(client, u64::MAX)).next().map(|(&ticket, _)| ticket)
    }

    /// The heaviest client of the heaviest origin.
    fn heaviest(&self) -> Option<Client> {
        self.heaviest_at(*self.by_origin.iter().max_by_key(|(_, count)| **count)?.0)
    }

    fn heaviest_at(&self, origin: Origin) -> Option<Client> {
        let clients = self.by_client.range(Client { origin, player: None }..);
        let there = clients.take_while(|(client, _)| client.origin == origin);
        there.max_by_key(|(_, count)| **count).map(|(&client, _)| client)
    }

    /// Who can give `client` a slot and still hold no less than it does.
    fn heavier_than(&self, client: Client) -> Option<Client> {
        let elsewhere = self.heaviest();
        let elsewhere =
            elsewhere.filter(|it| self.held_at(it.origin) > self.held_at(client.origin) + 1);
        elsewhere.or_else(|| {
            let neighbour = self.heaviest_at(client.origin);
            neighbour.filter(|&it| self.held_by(it) > self.held_by(client) + 1)
        })
    }
}

fn count_down<Key: Ord>(entry: Entry<'_, Key, usize>) {
    if let Entry::Occupied(mut count) = entry {
        *count.get_mut() -= 1;
        if *count.get() == 0 {
            count.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use kharman_domain::app::Holder;

    use super::*;
    use crate::http::admission::shedding::Counts;
    use crate::http::problem::Code;

    fn slots(most: usize) -> Arc<Slots> {
        Slots::new(most, None, Shedder::new("slots", true, &Counts::default()))
    }

    fn player(address: u8, player: u8) -> Client {
        Client::stranger([192, 0, 2, address].into()).of(Holder::Player([player; 16].into()))
    }

    /// Takes slots until refused, and says how.
    fn fill(slots: &Arc<Slots>, client: Client) -> (Vec<Slot>, Code) {
        let mut held = Vec::new();
        loop {
            match slots.take(client) {
                Ok(slot) => held.push(slot),
                Err(refusal) => return (held, refusal.code),
            }
        }
    }

    fn kept(held: &[Slot]) -> Vec<bool> {
        held.iter().map(|slot| !slot.evicted.is_cancelled()).collect()
    }

    #[test]
    fn a_lone_caller_gets_all_and_gives_up_the_oldest_until_shares_are_even() {
        let slots = slots(5);
        let (first, refusal) = fill(&slots, player(1, 1));
        assert_eq!((first.len(), refusal), (5, Code::RateLimited));
        let (second, refusal) = fill(&slots, player(2, 2));
        assert_eq!((second.len(), refusal), (2, Code::RateLimited));
        assert_eq!(kept(&first), [false, false, true, true, true]);
        drop(first);
        assert_eq!(slots.taken.get(), 2);
    }

    #[test]
    fn an_address_gets_no_more_for_having_more_players() {
        let slots = slots(12);
        let crowd: Vec<_> = (0..12).map(|it| slots.take(player(1, it)).unwrap()).collect();
        let (alone, _) = fill(&slots, player(2, 99));
        assert_eq!(alone.len(), 6);
        assert!((20..40).all(|it| slots.take(player(1, it)).is_err()));
        drop(crowd);
    }

    #[test]
    fn the_players_of_an_address_share_what_it_has() {
        let slots = slots(8);
        let (greedy, _) = fill(&slots, player(1, 1));
        let (elsewhere, _) = fill(&slots, player(2, 2));
        let (neighbour, _) = fill(&slots, player(1, 3));
        let count = |held: &[Slot]| kept(held).into_iter().filter(|&it| it).count();
        assert_eq!([&greedy, &elsewhere, &neighbour].map(|it| count(it)), [2, 4, 2]);
    }

    #[test]
    fn a_node_is_unavailable_only_when_all_hold_the_least_and_never_to_the_operator() {
        let slots = slots(3);
        let held = [1, 2, 3].map(|it| slots.take(player(it, it)).unwrap());
        assert_eq!(fill(&slots, player(4, 4)).1, Code::Unavailable);
        assert!(slots.take(player(4, 4).of(Holder::Operator)).is_ok());
        assert_eq!(kept(&held), [true; 3]);
    }

    #[test]
    fn a_forced_slot_comes_from_the_heaviest_account_even_if_that_is_the_newcomers() {
        let slots = slots(3);
        let stranger = Client::stranger([192, 0, 2, 1].into());
        let force = || slots.force(stranger, CancellationToken::new());
        let mut held = vec![force(), force(), force()];
        held[0].pass_to(player(1, 1));
        held.push(force());
        assert_eq!(kept(&held), [true, false, true, true]);
    }
}
