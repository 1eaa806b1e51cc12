//! Ordering definitions that depend on each other, and finding cycles among them.

pub struct Ordering {
    /// Every node, after all those that it needs except within a cycle.
    pub order: Vec<usize>,
    pub cycles: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Closed,
}

/// `needs[n]` lists the nodes that node `n` depends on. It does not recurse, so chains may be long.
pub fn order(needs: &[Vec<usize>]) -> Ordering {
    order_from(needs, 0..needs.len())
}

/// Like [`order`], keeping to the order of `roots` as far as `needs` allows.
pub fn order_from(needs: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Ordering {
    let mut visits = vec![Visit::Never; needs.len()];
    let mut reported = vec![false; needs.len()];
    let mut result = Ordering { order: Vec::new(), cycles: Vec::new() };
    for root in roots {
        if visits[root] != Visit::Never {
            continue;
        }
        visits[root] = Visit::Open;
        let mut path = vec![(root, needs[root].iter())];
        while let Some((node, remaining)) = path.last_mut() {
            let node = *node;
            match remaining.next().map(|&next| (next, visits[next])) {
                Some((next, Visit::Never)) => {
                    visits[next] = Visit::Open;
                    path.push((next, needs[next].iter()));
                }
                Some((next, Visit::Open)) if !std::mem::replace(&mut reported[node], true) => {
                    let members = path.iter().map(|(member, _)| *member);
                    result.cycles.push(members.skip_while(|&member| member != next).collect());
                }
                Some(_) => {}
                None => {
                    visits[node] = Visit::Closed;
                    result.order.push(node);
                    path.pop();
                }
            }
        }
    }
    result
}

/// `A -> B -> A`.
pub fn describe<'a>(cycle: &[usize], name: impl Fn(usize) -> &'a str) -> String {
    let names: Vec<_> = cycle.iter().chain(cycle.first()).map(|&member| name(member)).collect();
    names.join(" -> ")
}
