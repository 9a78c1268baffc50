use std::any::Any;
use std::thread;
use std::time::{Duration, Instant};

use crate::{ErrorKind, TuiTestError};

const MIN_INTERVAL: Duration = Duration::from_millis(5);
const MAX_INTERVAL: Duration = Duration::from_millis(100);

/// Calls `block` until it returns `Ok`. After `timeout`, it returns the last error. A [`TuiTestError`] other than a
/// failed assertion is returned at once, and a panic is not caught.
pub fn wait_until_passes<T, E: Any>(timeout: Duration, mut block: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let (start, mut interval) = (Instant::now(), MIN_INTERVAL);
    loop {
        let result = block();
        let Err(error) = &result else { return result };
        let is_misuse =
            (error as &dyn Any).downcast_ref::<TuiTestError>().is_some_and(|e| e.kind != ErrorKind::Assertion);
        let remaining = timeout.saturating_sub(start.elapsed());
        if is_misuse || remaining.is_zero() {
            return result;
        }
        thread::sleep(interval.min(remaining));
        interval = MAX_INTERVAL.min(2 * interval);
    }
}
