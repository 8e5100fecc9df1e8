//! The evidence for an effect: a chain of calls, and what happens at its end.

use purity_ir::{Body, BodyKind, Class, Field, Mode, Name, Role};

use crate::job::{JobId, Origin};
use crate::node::Node;
use crate::shared::Cell;
use crate::summary::{Provenance, Write};
use crate::trails::{Hop, Hops};
use crate::verdict::{position, write_effects};
use crate::{Analysis, budget};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub class: Class,
    /// The built-in that has the effect, or what is read or written.
    pub origin: String,
    /// From the function asked about to the one that reaches the origin.
    pub chain: Vec<Link>,
    /// How many links of a very long chain are left off its end.
    pub omitted: usize,
    /// For a read of state, a place that writes it.
    pub writer: Option<Link>,
    /// The trail was lost to a limit of the analysis, and not to code that it cannot see.
    pub is_too_complex: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub function: Name,
    pub file: Option<Name>,
    pub line: u32,
}

/// One way in which an effect enters a function.
#[derive(Clone, Debug)]
pub struct Cause {
    pub line: u32,
    /// `Changes` or `Observes`. An effect that does both is two causes.
    pub mode: Mode,
    /// For a mutation, the parameter that it reaches from (an index in the IR).
    pub parameter: Option<u16>,
    pub witness: Witness,
}

impl Analysis<'_> {
    /// The shortest chain to an effect of a class that [`Self::facts`] lists.
    pub fn witness(&self, function: Name, class: Class) -> Option<Witness> {
        let job = self.judged(function);
        let wanted = self.trails.effects(job).evidence(class, Mode::Both);
        // Its open self may still know the path to a write. A constructor's writes to itself are no effect.
        let is_constructor = matches!(self.jobs.body(job).role, Role::Constructor { .. });
        for writer in self.jobs.open_self_of_outline(job).filter(|_| !is_constructor).into_iter().chain([job]) {
            let summary = &self.jobs.solution(writer).summary;
            let writes = summary.writes.iter().filter(|write| write_effects(summary, write).meets(wanted));
            let path_length = |write: &Write| summary.ancestry(write.object).count();
            if let Some(write) =
                writes.min_by_key(|write| (write.provenance.distance, path_length(write), write.provenance.line))
            {
                return Some(self.write_witness(writer, class, write));
            }
        }
        let hops = self.trails.hops(&self.jobs, wanted);
        Some(self.follow(job, class, hops.get(job)?, &hops))
    }

    /// For each line, class and mode, the shortest way in. Sorted by line.
    pub fn causes(&self, function: Name) -> Vec<Cause> {
        let job = self.judged(function);
        let solution = self.jobs.solution(job);
        let mut causes = Vec::new();
        for (&class, mode) in Class::ALL.iter().flat_map(|class| [(class, Mode::Changes), (class, Mode::Observes)]) {
            let wanted = self.trails.effects(job).evidence(class, mode);
            for write in
                solution.summary.writes.iter().filter(|write| write_effects(&solution.summary, write).meets(wanted))
            {
                let parameter = solution.summary.root(write.object).parameter();
                causes.push(Cause {
                    line: write.provenance.line,
                    mode,
                    parameter,
                    witness: self.write_witness(job, class, write),
                });
            }
            if !self.trails.effects(job).meets(wanted) {
                continue;
            }
            let hops = self.trails.hops(&self.jobs, wanted);
            let leaves = (0..).zip(&solution.leaves).filter(|(_, leaf)| leaf.effects.meets(wanted));
            let own = leaves.map(|(index, leaf)| self.trails.hop_at(job, index, leaf));
            let calls = self.jobs[job].calls.iter();
            let called =
                calls.filter_map(|&(callee, line)| Some(self.trails.hop_to(hops.get(callee)?, job, callee, line)));
            let mut starts: Vec<_> = own.chain(called).collect();
            starts.sort_by_key(|hop| (hop.line, hop.links));
            starts.dedup_by_key(|hop| hop.line);
            causes.extend(starts.into_iter().map(|hop| Cause {
                line: hop.line,
                mode,
                parameter: None,
                witness: self.follow(job, class, hop, &hops),
            }));
        }
        causes.sort_by_key(|cause| (cause.line, cause.witness.chain.len()));
        causes
    }

    fn follow(&self, job: JobId, class: Class, first: Hop, hops: &Hops) -> Witness {
        let steps = std::iter::successors(Some((job, first)), |(_, hop)| Some((hop.callee?, hops.get(hop.callee?)?)));
        let mut chain = self.links(steps.map(|(job, hop)| (job, hop.line)));
        let omitted =
            if chain.len() == budget::CHAIN_LINKS { (first.links as usize).saturating_sub(chain.len()) } else { 0 };
        let (end, leaf) = first.end;
        let mut writer = None;
        let origin = self.jobs.solution(end).leaves[leaf as usize].origin;
        let is_too_complex = matches!(origin, Origin::Forgotten(_) | Origin::OverBudget);
        let origin = match origin {
            Origin::Body => self.jobs.body(first.origin).label.to_string(),
            Origin::Named(name) => name.to_string(),
            Origin::ReadsState(cell) => {
                let written = self.shared.visible(cell).find_map(|(_, contents)| contents.writer);
                writer = written.map(|(job, line)| Link::new(self.jobs.body(job), line));
                format!("reads {}", self.spell_cell(cell))
            }
            Origin::WritesState(cell, provenance) => {
                chain.extend(self.links(self.write_steps(end, provenance)).into_iter().skip(1));
                format!("writes {}", self.spell_cell(cell))
            }
            Origin::WritesOpaque(field, provenance) => {
                chain.extend(self.links(self.write_steps(end, provenance)).into_iter().skip(1));
                format!("writes {}", self.spell_path("an object of unknown origin", &[field]))
            }
            Origin::Callback(selector) => self.queries.program.display(selector),
            Origin::Forgotten(selector) => {
                format!("{} on a value too complex to follow", self.queries.program.display(selector))
            }
            Origin::OverBudget => format!("{}, which is too complex to follow", self.jobs.body(end).label),
        };
        Witness { class, origin, chain, omitted, writer, is_too_complex }
    }

    fn write_witness(&self, job: JobId, class: Class, write: &Write) -> Witness {
        let solution = self.jobs.solution(job);
        let written = if let Node::Shared { owner, object } = solution.summary.node(write.object) {
            self.spell_cell(Cell { owner, object: object.key, field: write.field })
        } else {
            let loads = solution
                .summary
                .ancestry(write.object)
                .filter_map(|node| if let Node::Load(_, field) = node { Some(field) } else { None });
            let mut path: Vec<_> = std::iter::once(write.field).chain(loads).collect();
            path.reverse();
            self.spell_path(&spell_root(self.jobs.body(job), solution.summary.root(write.object)), &path)
        };
        let chain = self.links(self.write_steps(job, write.provenance));
        Witness { class, origin: format!("writes {written}"), chain, omitted: 0, writer: None, is_too_complex: false }
    }

    fn write_steps(&self, job: JobId, first: Provenance) -> impl Iterator<Item = (JobId, u32)> {
        let steps = std::iter::successors(Some((job, first)), |(_, provenance)| {
            let (callee, id) = provenance.via?;
            let write = self.jobs.solution(callee).summary.writes.iter().find(|write| write.id == id)?;
            Some((callee, write.provenance))
        });
        steps.map(|(job, provenance)| (job, provenance.line)).take(4 * budget::CHAIN_LINKS)
    }

    /// The steps that users should see. The first always shows, so that no chain is empty.
    fn links(&self, steps: impl Iterator<Item = (JobId, u32)>) -> Vec<Link> {
        let steps = steps.map(|(job, line)| (self.jobs.body(job), line)).enumerate();
        let shown = steps.filter(|(index, (body, _))| *index == 0 || body.kind == BodyKind::Source);
        let mut links: Vec<_> =
            shown.map(|(_, (body, line))| Link::new(body, line)).take(budget::CHAIN_LINKS).collect();
        links.dedup();
        links
    }

    fn spell_cell(&self, cell: Cell) -> String {
        let (global, path) = (self.queries.program.display(cell.owner), self.shared.path(cell));
        match path.split_first() {
            Some((Field::Named(name), rest)) => {
                format!("{} in {global}", self.spell_path(&self.queries.program.display(*name), rest))
            }
            _ => self.spell_path(&global, &path),
        }
    }

    /// Internal slots mean nothing to users, so the path stops at the first.
    fn spell_path(&self, root: &str, path: &[Field]) -> String {
        let mut spelt = root.to_owned();
        for field in path {
            match field {
                Field::Named(name) => spelt.extend([".", &self.queries.program.display(*name)]),
                Field::Element | Field::Any => spelt.push_str("[]"),
                Field::Deep => return format!("something in {spelt}"),
                Field::Base | Field::Prototype => {}
                Field::Hidden(_) | Field::Capture(_) => break,
            }
        }
        spelt
    }
}

fn spell_root(body: &Body, root: Node) -> String {
    let named = match root.parameter().map(|parameter| position(body.receivers, parameter)) {
        Some(Ok(position)) => format!("argument {position}"),
        Some(Err(receiver)) => receiver.to_owned(),
        None => "a callback".to_owned(),
    };
    if matches!(root, Node::Result { .. }) { format!("a result of {named}") } else { named }
}

impl Link {
    pub(crate) fn new(body: &Body, line: u32) -> Self {
        Self { function: body.label, file: body.file, line }
    }
}

/// Completes "This function...": `performs I/O (IO.puts/1) via Payments.Core.log/1`.
impl std::fmt::Display for Witness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.class.phrase(), self.origin)?;
        match self.chain.iter().find(|link| link.function != self.chain[0].function) {
            Some(callee) => write!(f, " via {}", callee.function),
            None => Ok(()),
        }
    }
}
