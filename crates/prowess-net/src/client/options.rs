use std::time::Duration;

/// How a [`Client`](super::Client) trades delay against smoothness.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ClientOptions {
    pub(super) input_margin: Duration,
    pub(super) interpolation_delay: Duration,
    pub(super) prediction_limit: Duration,
    pub(super) timeout: Duration,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            input_margin: Duration::from_millis(20),
            interpolation_delay: Duration::from_millis(100),
            prediction_limit: Duration::from_secs(2),
            timeout: Duration::from_secs(10),
        }
    }
}

impl ClientOptions {
    /// The default options. Each method gives its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how much earlier input is sent than the slowest recent packet needed: 20 ms by default.
    pub fn with_input_margin(self, input_margin: Duration) -> Self {
        Self { input_margin, ..self }
    }

    /// Sets how far behind the newest state other actors are shown: 100 ms by default.
    pub fn with_interpolation_delay(self, interpolation_delay: Duration) -> Self {
        Self { interpolation_delay, ..self }
    }

    /// Sets how far past the newest state the client predicts before it waits: 2 s by default.
    pub fn with_prediction_limit(self, prediction_limit: Duration) -> Self {
        Self { prediction_limit, ..self }
    }

    /// Sets how long the server may be silent: 10 s by default.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}
