//! Branches that a call can rule out.
//!
//! Each instruction lies in a *region*, and branches lead from one region to another. A branch may test a parameter, and
//! a call may tell which literal it passes. The callee is then judged without the regions that cannot be reached.
//!
//! A literal is a name that the front end chooses. A value has at most one.

use rustc_hash::FxHashSet;

use crate::{Body, Builder, Name, Op, Var};

/// The default is where a body starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region(u32);

#[derive(Clone, Debug, Default)]
pub struct Guards {
    last_region: u32,
    branches: Vec<Branch>,
    /// The variables that get a value by a copy in the region that it comes from.
    choices: Vec<Var>,
    /// What is known of the arguments of a call, by the variable that gets its result.
    pub known_values: Vec<(Var, Box<[KnownValue]>)>,
    /// The literal of an argument, or a field of one, that is left out.
    pub omitted: Option<Name>,
}

#[derive(Clone, Debug)]
struct Branch {
    from: Region,
    to: Region,
    tests: Vec<Test>,
}

/// A parameter, or a field of one that nothing in the call can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tested {
    pub parameter: u16,
    pub field: Option<Name>,
}

#[derive(Clone, Debug)]
pub enum Test {
    /// No other literal passes.
    Only(Tested, Vec<Name>),
    /// These literals do not pass.
    Unless(Tested, Vec<Name>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KnownValue {
    Nothing,
    Literal(Name),
    /// The caller's own parameter, unchanged.
    Parameter(u16),
    /// A new object: its literal, and all its fields with theirs.
    Record(Name, Vec<(Name, Option<Name>)>),
}

/// The literals that a call gives.
pub type Literals = [(Tested, Name)];

impl Tested {
    pub fn whole(parameter: u16) -> Self {
        Self { parameter, field: None }
    }

    pub fn among(self, literals: &Literals) -> Option<Name> {
        literals.iter().find(|(tested, _)| *tested == self).map(|&(_, literal)| literal)
    }
}

impl Test {
    fn tested(&self) -> Tested {
        let (Self::Only(tested, _) | Self::Unless(tested, _)) = self;
        *tested
    }

    fn may_pass(&self, literals: &Literals) -> bool {
        self.tested().among(literals).is_none_or(|literal| match self {
            Self::Only(_, passing) => passing.contains(&literal),
            Self::Unless(_, failing) => !failing.contains(&literal),
        })
    }
}

impl Guards {
    pub fn tested(&self) -> impl Iterator<Item = Tested> {
        self.branches.iter().flat_map(|branch| &branch.tests).map(Test::tested)
    }

    /// By region.
    fn reached(&self, literals: &Literals) -> Vec<bool> {
        let mut open: Vec<_> =
            self.branches.iter().filter(|it| it.tests.iter().all(|test| test.may_pass(literals))).collect();
        open.sort_unstable_by_key(|branch| branch.from.0);
        let (mut reached, mut pending) = (vec![false; self.last_region as usize + 1], vec![Region::default()]);
        while let Some(region) = pending.pop() {
            if !std::mem::replace(&mut reached[region.0 as usize], true) {
                let leaving = open[open.partition_point(|branch| branch.from.0 < region.0)..].iter();
                pending.extend(leaving.take_while(|branch| branch.from == region).map(|branch| branch.to));
            }
        }
        reached
    }
}

impl Builder {
    /// A region that nothing leads to yet.
    pub fn new_region(&mut self) -> Region {
        self.body.guards.last_region += 1;
        Region(self.body.guards.last_region)
    }

    /// Control may pass that way, if all the tests pass.
    pub fn branch(&mut self, from: Region, to: Region, tests: Vec<Test>) {
        self.body.guards.branches.push(Branch { from, to, tests });
    }

    /// The region that is entered from the present one by passing these tests.
    pub fn guarded(&mut self, tests: Vec<Test>) -> Region {
        if tests.is_empty() {
            return self.region;
        }
        let to = self.new_region();
        self.branch(self.region, to, tests);
        to
    }

    /// The region that either of two leads to.
    pub fn either(&mut self, one: Region, other: Region) -> Region {
        if one == other {
            return one;
        }
        let to = self.new_region();
        self.branch(one, to, Vec::new());
        self.branch(other, to, Vec::new());
        to
    }

    /// A variable for [`Self::copy_in`].
    pub fn choice(&mut self) -> Var {
        let choice = self.variable();
        self.body.guards.choices.push(choice);
        choice
    }

    /// A copy that counts only if control passes through a region.
    pub fn copy_in(&mut self, region: Region, choice: Var, from: Var) {
        let present = std::mem::replace(&mut self.region, region);
        self.copy(choice, from);
        self.region = present;
    }

    /// Says what the latest call passes at each position. Any later ones are left out.
    pub fn note_known_values(&mut self, known_values: Box<[KnownValue]>) {
        let call = self.body.instructions.iter().rev().find(|it| matches!(it.op, Op::Call { .. }));
        self.body.guards.known_values.extend(call.and_then(|call| call.op.target()).map(|to| (to, known_values)));
    }
}

impl Body {
    /// Drops what cannot run when the parameters are these literals. A value that is worked out once, and used in
    /// several regions, stays for as long as one of them needs it.
    pub fn rule_out(&mut self, literals: &Literals) {
        let reached = self.guards.reached(literals);
        let choices: FxHashSet<_> = self.guards.choices.iter().copied().collect();
        let (mut kept, mut spare, mut needed) = (Vec::new(), Vec::new(), Vec::new());
        for (index, instruction) in self.instructions.iter().enumerate() {
            let is_reached = reached[instruction.region.0 as usize];
            kept.push(is_reached);
            match instruction.op.target() {
                _ if is_reached => instruction.op.for_each_operand(|var| needed.push(var)),
                Some(to) if !choices.contains(&to) => spare.push((to, index)),
                _ => {}
            }
        }
        spare.sort_unstable();
        while let Some(var) = needed.pop() {
            for &(_, index) in spare[spare.partition_point(|it| it.0 < var)..].iter().take_while(|it| it.0 == var) {
                if !std::mem::replace(&mut kept[index], true) {
                    self.instructions[index].op.for_each_operand(|var| needed.push(var));
                }
            }
        }
        let mut kept = kept.into_iter();
        self.instructions.retain(|_| kept.next() == Some(true));
    }
}
