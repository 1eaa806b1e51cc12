//! The web pages. Each is one file that needs nothing else.

use prowess::Printable;
use serde_json::Value;

/// The start of the line that holds a page's data.
pub const DATA_ELEMENT: &str = r#"<script id="runs" type="application/json">"#;

/// What a kind of page adds to the frame, the style and the scripts that all share.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    body: &'static [&'static str],
    scripts: &'static [&'static str],
    /// Where its scripts may fetch from.
    peers: &'static str,
}

const TIMELINE_BODY: &str = include_str!("timeline.html");
const TIMELINE_SCRIPT: &str = include_str!("timeline.js");

impl Page {
    /// Its data is a list of what [`ReportCollector`](crate::report::ReportCollector) gives.
    pub const TIMELINE: Self = Self {
        body: &[TIMELINE_BODY],
        scripts: &[TIMELINE_SCRIPT, include_str!("runs.js")],
        peers: "'none'",
    };
    /// Its data is the findings of a balance simulation.
    pub const BALANCE: Self = Self {
        body: &[include_str!("balance.html")],
        scripts: &[include_str!("balance.js")],
        peers: "'none'",
    };
    /// The inspector, frozen. The live page fills in its data.
    pub(crate) const EXPORT: Self = Self {
        body: &[include_str!("inspector.html"), "<div id=\"charts\">", TIMELINE_BODY, "</div>\n"],
        scripts: &[TIMELINE_SCRIPT, include_str!("panels.js"), include_str!("inspector.js")],
        peers: "'none'",
    };
    pub(crate) const INSPECTOR: Self = Self { peers: "'self'", ..Self::EXPORT };

    /// The whole file.
    pub fn html(self, data: Value) -> String {
        // With no `<` in it, no name can end the element that holds the data.
        let data = Printable(data).to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            peers = self.peers,
            style = concat!(include_str!("page.css"), include_str!("inspector.css")),
            body = self.body.concat(),
            shared = concat!(include_str!("draw.js"), include_str!("dom.js")),
            script = self.scripts.concat(),
            data = data,
        )
    }
}
