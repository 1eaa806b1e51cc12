//! What a server tells the platform that runs it.

use std::net::SocketAddr;

use crate::online::signals::StopRequest;

#[derive(Clone, clap::Args)]
pub(super) struct FleetArgs {
    /// Report to the Agones sidecar, and hold the match until the server is allocated
    #[arg(long, value_parser = clap::builder::BoolishValueParser::new())]
    agones: bool,
    /// The sidecar's gRPC port on 127.0.0.1 [default: the AGONES_SDK_GRPC_PORT variable, or else 9357]
    #[arg(long, value_name = "PORT")]
    agones_port: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
pub(in crate::online) enum FleetError {
    #[cfg(not(feature = "agones"))]
    #[error("--agones needs a build with the `agones` feature")]
    NotBuilt,
    #[cfg(feature = "agones")]
    #[error("the Agones sidecar failed to {0}: {1}")]
    Sidecar(&'static str, String),
}

impl FleetError {
    pub(in crate::online) fn is_bad_input(&self) -> bool {
        cfg!(not(feature = "agones"))
    }
}

impl FleetArgs {
    pub(super) fn is_managed(&self) -> bool {
        self.agones
    }

    pub(super) fn join(&self) -> Result<Box<dyn Fleet>, FleetError> {
        if !self.agones {
            return Ok(Box::new(Standalone));
        }
        #[cfg(feature = "agones")]
        return Ok(Box::new(super::agones::Sidecar::connect(self.agones_port)?));
        #[cfg(not(feature = "agones"))]
        Err(FleetError::NotBuilt)
    }
}

/// The defaults suit a server that nothing manages. Only `ready` and `shut_down` may block.
pub(super) trait Fleet: Send {
    /// Where clients reach this server, if the platform knows.
    fn public_addresses(&self) -> &[SocketAddr] {
        &[]
    }

    /// The socket is open, and the match is set up. A server that has been told to stop does not
    /// report Ready.
    fn ready(&mut self, _: &StopRequest) -> Result<(), FleetError> {
        Ok(())
    }

    /// Called on each iteration of the game loop, for health checks.
    fn heartbeat(&mut self) {}

    /// Whether players have been sent here. Once true, it stays true.
    fn is_allocated(&self) -> bool {
        true
    }

    /// A client has connected, whether or not the platform sent it.
    fn allocate(&mut self) {}

    /// The clients have been told, and the recording is finished.
    fn shut_down(&mut self) -> Result<(), FleetError> {
        Ok(())
    }
}

struct Standalone;

impl Fleet for Standalone {}
