//! Bounded room for connections that have shown no secret.

use std::collections::VecDeque;

use tokio::task::AbortHandle;

/// A task for each connection. When it is full the oldest gives way, so those who only hold
/// connections keep nobody out. Dropping it ends them all.
pub(crate) struct PendingConnections {
    room: usize,
    /// Oldest first.
    tasks: VecDeque<AbortHandle>,
}

impl PendingConnections {
    pub(crate) fn with_room_for(room: usize) -> Self {
        Self { room, tasks: VecDeque::new() }
    }

    fn head_count(&mut self) -> usize {
        self.tasks.retain(|task| !task.is_finished());
        self.tasks.len()
    }

    pub(crate) fn admit(&mut self, visit: impl Future<Output: Send + 'static> + Send + 'static) {
        if self.head_count() == self.room
            && let Some(oldest) = self.tasks.pop_front()
        {
            oldest.abort();
        }
        self.tasks.push_back(tokio::spawn(visit).abort_handle());
    }
}

impl Drop for PendingConnections {
    fn drop(&mut self) {
        self.tasks.iter().for_each(AbortHandle::abort);
    }
}
