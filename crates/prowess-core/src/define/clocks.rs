definition! {
    /// A named clock, whose turns a duration, a period, a cooldown or a wait may count.
    Clock in "clocks" {}
}
