use crate::Keeper;

definition! {
    /// A named clock, whose turns a duration, a period, a cooldown or a wait may count.
    Clock in "clocks" {
        /// Whose turns it counts.
        set of(Keeper);
        /// The gameplay event that each turn sends, once the timers that it made due have fired.
        set event(into String);
    }
}
