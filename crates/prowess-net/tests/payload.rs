//! How many bytes the protocol takes. The counts are the same on every run.

mod traffic;

use traffic::{
    FRACTION_OBSERVER_TARGET_KBIT, Load, OBSERVER_TARGET_KBIT, OWNER_TARGET_KBIT, kbit_per_second,
    measure,
};

#[test]
fn twenty_commits_a_second_fit_the_budgets_of_the_owner_and_an_observer() {
    for (cost, target) in [(1.0, OBSERVER_TARGET_KBIT), (0.37, FRACTION_OBSERVER_TARGET_KBIT)] {
        let traffic = measure(Load { cost: Some(cost), bystanders: 0 }).unwrap();
        let [owner, observer] = [traffic.to_owner, traffic.to_observer].map(kbit_per_second);
        assert!(owner <= OWNER_TARGET_KBIT, "{owner} kbit/s at a cost of {cost}");
        assert!(observer <= target, "{observer} kbit/s at a cost of {cost}");
    }
}

#[test]
fn unchanged_actors_cost_no_bytes() {
    for cost in [None, Some(1.0)] {
        let [alone, in_a_crowd] = [0, 1000].map(|bystanders| measure(Load { cost, bystanders }));
        let [alone, in_a_crowd] =
            [alone, in_a_crowd].map(|it| it.unwrap()).map(|it| it.to_owner + it.to_observer);
        // A longer join leaves the clocks a little different, and with them the size of their reports.
        assert!(alone.abs_diff(in_a_crowd) < 40, "{alone} and {in_a_crowd} at a cost of {cost:?}");
    }
}
