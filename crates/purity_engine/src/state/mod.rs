//! Proving that nothing writes a part of a global once it has been initialised.
//!
//! A proof follows one object, the *subject*, to every variable that can hold it, and looks at the stores there. It
//! starts from the variables and objects that hold the subject in its initialiser's heap. It enters only the bodies
//! that something it follows reaches, and those that it must look at to find where that goes next.
//!
//! It is sound because no step drops a reference. Each goes on to a variable or to an object that is followed in turn,
//! or the proof ends without an answer. The one exception is the project's users, and the verdict says so.
//! Proofs share nothing but searches, so one never depends on which others were asked for.

mod early;
mod flow;
mod heap;
mod sites;
mod uses;

use std::sync::Arc;

use purity_ir::{Field, Memo, Mention, Name, Op, Receiver, Role};
use rustc_hash::FxHashSet;

use self::flow::Fate;
pub use self::heap::{Cell, InitialHeap};
use self::sites::{Site, Sites};
pub use self::uses::Uses;
use crate::Link;
use crate::answer::spell_cell;
use crate::domain::budget::Effort;
use crate::solve::World;

#[derive(Clone)]
pub enum Finding {
    /// With what it takes on trust.
    Constant(Option<Name>),
    Written(Arc<Write>),
    /// It goes this way to code that cannot be read.
    Leaked(Arc<[Link]>),
    /// It goes this way, and further than a proof can afford.
    TooComplex(Arc<[Link]>),
}

#[derive(Clone)]
pub struct Write {
    pub field: Field,
    pub at: Link,
    /// No other line writes it.
    pub is_only: bool,
    /// How the object gets there.
    pub route: Vec<Link>,
    /// It was found by the name of its field, after the proof had run out of steps.
    pub is_beyond_budget: bool,
}

#[derive(Default)]
pub struct Proofs {
    findings: Memo<(Cell, Effort), Finding>,
    /// By the object's key.
    fates: Memo<(u64, Effort), Arc<Fate>>,
    sites: Sites,
    lineages: Memo<Name, Option<Arc<early::Lineage>>>,
    early: Memo<Name, bool>,
    followed: Memo<Name, Arc<FxHashSet<Name>>>,
}

impl Proofs {
    /// The cell's heap must have settled.
    pub fn of(&self, world: World<'_>, cell: Cell, effort: Effort) -> Finding {
        self.findings.get((cell, effort), || {
            if cell.is_variable() { self.of_variable(world, cell) } else { self.of_field(world, cell, effort) }
        })
    }

    fn of_variable(&self, world: World<'_>, Cell { owner, field, .. }: Cell) -> Finding {
        let Some(accesses) = self.sites.accesses(world.queries, Mention::Global(owner, field)) else {
            return Finding::TooComplex([].into());
        };
        let late = accesses.stores.iter().filter(|site| !self.is_early(world, site.function, owner));
        let mut writes = late.map(|&site| write_at(world, field, site, &Fate::default()));
        let Some(first) = writes.next() else { return Finding::Constant(None) };
        Finding::Written(Arc::new(Write { is_only: writes.all(|other| other.at == first.at), ..first }))
    }

    fn of_field(&self, world: World<'_>, cell: Cell, effort: Effort) -> Finding {
        let fate = self.fates.get((cell.object, effort), || Arc::new(flow::follow(world, cell, effort)));
        // A new prototype, or a computed key, bears on every name.
        let bears_on = |stored: Field| stored.overlaps(cell.field) || stored.passes_on(cell.field);
        let mut writes = fate.writes.iter().filter(|write| bears_on(write.field));
        if let Some(first) = writes.next() {
            let is_followed = fate.leak.is_none() && fate.cut_short.is_none() && !fate.is_at_large;
            let is_only = is_followed && first.is_only && writes.next().is_none();
            return Finding::Written(Arc::new(Write { is_only, ..first.clone() }));
        }
        let doubt = fate.leak.clone().map(Finding::Leaked).or_else(|| fate.cut_short.clone().map(Finding::TooComplex));
        // A search of a dependency costs more than a slight proof may.
        let can_search = effort == Effort::Full
            || fate.cut_short.is_none()
            || fate.leak.is_some() && world.queries.program.is_own(cell.owner);
        if can_search
            && (doubt.is_some() || fate.is_at_large)
            && let Some(found) = self.stores_by_name(world, cell, &fate)
        {
            return found;
        }
        doubt.unwrap_or_else(|| Finding::Constant(fate.is_exposed.then(|| assumption(world, cell))))
    }

    /// A store to a field of this name on an old object, which may be the subject once that is out of sight.
    fn stores_by_name(&self, world: World<'_>, cell: Cell, fate: &Fate) -> Option<Finding> {
        let Field::Named(name) = cell.field else { return None };
        let near = world.queries.program.initialiser(cell.owner)?;
        let Some(accesses) = self.sites.accesses(world.queries, Mention::Field { name, owner: fate.ty, near }) else {
            return Some(Finding::TooComplex(fate.route().into()));
        };
        let is_late =
            |site: &&Site| !is_on_new_object(world, **site) && !self.is_early(world, site.function, cell.owner);
        accesses
            .stores
            .iter()
            .find(is_late)
            .map(|&site| Finding::Written(Arc::new(write_at(world, cell.field, site, fate))))
    }
}

fn is_on_new_object(world: World<'_>, Site { function, index }: Site) -> bool {
    let code = world.queries.function(function);
    let (body, uses) = (&code.body, code.uses());
    let Op::Store { object, .. } = body.instructions[index as usize].op else { return false };
    let uncast = if let Some(&Op::Cast { from, .. }) = uses.source(body, object) { from } else { object };
    match (uses.source(body, uncast), body.role) {
        (Some(&Op::Param { index, .. }), Role::Constructor { this, .. }) => index == this,
        _ => matches!(uses.receiver(body, uncast), Receiver::Exact(_)),
    }
}

fn write_at(world: World<'_>, field: Field, Site { function, index }: Site, fate: &Fate) -> Write {
    let body = &world.queries.function(function).body;
    Write {
        field,
        at: Link::new(body, body.instructions[index as usize].line),
        is_only: false,
        route: fate.route().to_vec(),
        is_beyond_budget: fate.leak.is_none() && fate.cut_short.is_some(),
    }
}

/// It names only the variable, so that a verdict has few of these.
fn assumption(world: World<'_>, cell: Cell) -> Name {
    let mut path = world.jobs.heap(cell.owner).map(|heap| heap.path_to(cell.object)).unwrap_or_default();
    path.truncate(1);
    let object = match path[..] {
        [Field::Named(_)] => spell_cell(world.queries.program, cell.owner, &path),
        _ => format!("the classes in {}", world.queries.program.display(cell.owner)),
    };
    format!("the project's users do not change {object}").into()
}
