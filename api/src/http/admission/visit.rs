//! What a request holds of the node while it is under way.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::pin::pin;
use std::rc::Rc;

use actix_web::web::Data;
use futures_util::FutureExt;
use kharman_domain::app::Session;
use kharman_domain::matches::MatchId;
use kharman_domain::player::{Caller, Scope};

use super::client::Client;
use super::queue::Permit;
use super::slots::Slot;
use super::workers::Workers;
use crate::http::Shared;
use crate::http::problem::Problem;

/// Work that may be done on another thread.
pub(crate) trait Work<T>:
    AsyncFnOnce(&Shared) -> Result<T, Problem> + Send + 'static
{
}

impl<T, F: AsyncFnOnce(&Shared) -> Result<T, Problem> + Send + 'static> Work<T> for F {}

/// The node, as one request may use it.
pub(crate) struct Visit {
    pub(super) shared: Data<Shared>,
    pub(crate) session: Session,
    pub(crate) client: Client,
    pub(crate) token: Cell<TokenCheck>,
    /// What the token must allow.
    scope: Cell<Scope>,
    /// Among the requests under way.
    slot: RefCell<Option<Rc<Slot>>>,
    /// Among those that are being worked on.
    permit: Cell<Option<Permit>>,
}

/// The gate finds a caller in a cache, which may not have heard that the token was revoked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenCheck {
    Owed,
    LeftToTheAppend,
    Made,
}

impl Visit {
    /// `held` is absent for a route that is not limited.
    pub(crate) fn new(
        shared: Data<Shared>,
        session: Session,
        client: Client,
        held: Option<(Slot, Permit)>,
    ) -> Self {
        let (slot, permit) = held.unzip();
        let (slot, permit) = (slot.map(Rc::new).into(), permit.into());
        let (token, scope) = (TokenCheck::Owed.into(), Scope::Read.into());
        Self { shared, session, client, token, scope, slot, permit }
    }

    /// Fails unless the token allows `scope`, as far as is known. Later checks ask for it too.
    pub(crate) fn demand(&self, scope: Scope) -> Result<(), Problem> {
        self.scope.set(scope);
        Ok(self.session.permit(scope)?)
    }

    /// Fails if the caller's token has been revoked, or does not allow what was demanded.
    pub(crate) async fn confirm(&self) -> Result<(), Problem> {
        let confirmed = self.app.directory.authorize(self.session, self.scope.get()).await;
        self.token.set(TokenCheck::Made);
        Ok(confirmed?)
    }

    /// Makes what the node has cached as new as the request, for a read that trusts it.
    pub(crate) async fn catch_up(&self) -> Result<(), Problem> {
        // Confirming a player's token has done so already.
        if !matches!(self.session.caller(), Caller::Player(_)) {
            self.app.tail.sync().await?;
        }
        Ok(())
    }

    /// Stops counting this among the requests under way.
    pub(crate) fn leave(&self) {
        drop((self.slot.take(), self.permit.take()));
    }

    /// Waits for the client. Others are worked on meanwhile, and may evict the request.
    pub(crate) async fn await_client<T>(
        &self,
        wait: impl Future<Output = T>,
    ) -> Result<T, Problem> {
        let mut wait = pin!(wait);
        if let Some(output) = wait.as_mut().now_or_never() {
            return Ok(output);
        }
        let was_active = self.permit.take().is_some();
        let output = self.idle(wait).await?;
        if was_active {
            self.permit.set(Some(self.limits.active.acquire(self.client).await?));
        }
        Ok(output)
    }

    /// Runs a use case on a match: at once if the node has it cached, and otherwise in the
    /// caller's turn on a thread that may fold its whole log.
    pub(crate) async fn on_match<T: Send + 'static>(
        &self,
        id: MatchId,
        use_case: impl Work<T>,
    ) -> Result<T, Problem> {
        if self.app.queries.is_cached(id) {
            use_case(self).await
        } else {
            Box::pin(self.fold(use_case)).await
        }
    }

    /// Like [`Visit::bulk`], for work that a player needs done before they can move.
    pub(crate) async fn fold<T: Send + 'static>(&self, work: impl Work<T>) -> Result<T, Problem> {
        self.hand_to(&self.limits.folds, work).await
    }

    /// Does work that reads or writes a whole log or list. It waits for the caller's turn, and
    /// runs on a thread of low priority, to its end even if the client hangs up.
    pub(crate) async fn bulk<T: Send + 'static>(&self, work: impl Work<T>) -> Result<T, Problem> {
        self.hand_to(&self.limits.bulk, work).await
    }

    /// Waits for the caller's turn with `workers`, and has them do `work`.
    pub(crate) async fn hand_to<T: Send + 'static>(
        &self,
        workers: &Workers,
        work: impl Work<T>,
    ) -> Result<T, Problem> {
        drop(self.permit.take());
        let permit = self.idle(workers.queue.acquire(self.client)).await??;
        let shared = self.shared.clone();
        workers.run(permit, async move || work(&shared).await).await
    }

    /// Waits for something that the request may give up. It is evicted only here.
    pub(crate) async fn idle<T>(&self, wait: impl Future<Output = T>) -> Result<T, Problem> {
        let slot = self.slot.borrow().clone();
        match slot {
            Some(slot) => slot.hold(wait).await,
            None => Ok(wait.await),
        }
    }
}

impl Deref for Visit {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}
