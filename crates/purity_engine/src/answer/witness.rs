//! The evidence for an effect: a chain of calls, and what happens at its end.

use purity_ir::{Body, BodyKind, Class, Field, Mode, Name, ParameterPart, Place};

use super::repeats::Path;
use super::spelling::{spell_cell, spell_path, spell_root};
use crate::Analysis;
use crate::answer::trails::{Hop, Hops};
use crate::answer::verdict::write_effects;
use crate::domain::budget;
use crate::domain::effects::Effects;
use crate::domain::node::Node;
use crate::domain::summary::{Provenance, Write};
use crate::schedule::{JobId, Origin, Task};
use crate::state::{Cell, Finding};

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
    /// For a read of a global that is not proved constant, the places that the object goes through on its way to
    /// that write, or to where it was lost.
    pub route: Vec<Link>,
    /// The trail was lost to a limit of the analysis, and not to code that it cannot see.
    pub is_too_complex: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub function: Name,
    pub file: Option<Name>,
    pub line: u32,
    /// The body, which may share its label with others.
    pub body: Option<Name>,
    /// It is in the project's own code.
    pub is_own: bool,
}

/// One way in which an effect enters a function.
#[derive(Clone, Debug)]
pub struct Cause {
    pub line: u32,
    /// `Changes` or `Observes`. An effect that does both is two causes.
    pub mode: Mode,
    /// For a mutation, what it changes.
    pub written: Option<Path>,
    pub witness: Witness,
}

impl Cause {
    /// Whether it only changes a part of a parameter, or something below that.
    pub fn stays_within(&self, part: &ParameterPart) -> bool {
        self.written.as_ref().is_some_and(|Path { parameter, fields }| {
            let named = part.fields.iter().map(|&name| Field::Named(name));
            *parameter == part.parameter && fields.iter().copied().take(part.fields.len()).eq(named)
        })
    }
}

impl Analysis<'_> {
    /// The shortest chain to an effect of a class that [`Self::facts`] lists.
    pub fn witness(&self, function: Name, class: Class) -> Option<Witness> {
        let job = self.judged(function).job;
        let (wanted, summary) = (self.evidence(job, class, Mode::Both), &self.jobs.solution(job).summary);
        let writes = summary.writes.iter().filter(|write| write_effects(summary, write).meets(wanted));
        let path_length = |write: &Write| summary.ancestry(write.object).count();
        if let Some(write) =
            writes.min_by_key(|write| (write.provenance.distance, path_length(write), write.provenance.line))
        {
            return Some(self.write_witness(job, class, write, write.provenance));
        }
        let hops = self.trails.hops(&self.jobs, wanted);
        Some(self.follow(job, class, hops.get(job)?, &hops))
    }

    /// The way to code that was not followed, if an impure function has any.
    pub fn gap(&self, function: Name) -> Option<Cause> {
        let job = self.judged(function).job;
        let gaps = Some(self.jobs[job].effects).filter(|effects| !effects.is_complete())?.gaps();
        let hops = self.trails.hops(&self.jobs, gaps);
        let hop = hops.get(job)?;
        Some(Cause {
            line: hop.line,
            mode: Mode::Both,
            written: None,
            witness: self.follow(job, Class::Unknown, hop, &hops),
        })
    }

    /// The leaves that account for a class. A gap is told only where nothing else keeps the function from being pure.
    fn evidence(&self, job: JobId, class: Class, mode: Mode) -> Effects {
        let (effects, all) = (Effects::of(class, mode), super::verdict::effects_with_writes(&self.jobs, job));
        match class {
            Class::Unknown if !all.is_impure() && !all.meets(effects) => effects | all.gaps(),
            Class::System if mode != Mode::Changes => effects | all.caught_wording(),
            _ => effects,
        }
    }

    /// For each line, class and mode, the shortest way in. Sorted by line.
    pub fn causes(&self, function: Name) -> Vec<Cause> {
        let job = self.judged(function).job;
        let solution = self.jobs.solution(job);
        let plain_writes = if solution.summary.writes.is_empty() { Vec::new() } else { self.plain_writes(job) };
        let mut causes = Vec::new();
        for (&class, mode) in Class::ALL.iter().flat_map(|class| [(class, Mode::Changes), (class, Mode::Observes)]) {
            let wanted = self.evidence(job, class, mode);
            for write in
                solution.summary.writes.iter().filter(|write| write_effects(&solution.summary, write).meets(wanted))
            {
                let written = Path::written(&solution.summary, write);
                let repeats = plain_writes.iter().filter(|(path, _)| Some(path) == written.as_ref());
                let mut ways: Vec<_> = std::iter::once(write.provenance).chain(repeats.map(|way| way.1)).collect();
                ways.sort_by_key(|way| way.line);
                ways.dedup_by_key(|way| way.line);
                causes.extend(ways.into_iter().map(|way| Cause {
                    line: way.line,
                    mode,
                    written: written.clone(),
                    witness: self.write_witness(job, class, write, way),
                }));
            }
            if !self.jobs[job].effects.meets(wanted) {
                continue;
            }
            let hops = self.trails.hops(&self.jobs, wanted);
            let leaves = (0..).zip(&solution.leaves).filter(|(_, leaf)| leaf.effects.meets(wanted));
            let own = leaves.map(|(index, leaf)| self.trails.hop_at(job, index, leaf));
            let calls = solution.calls.iter();
            let called =
                calls.filter_map(|&(callee, line)| Some(self.trails.hop_to(hops.get(callee)?, job, callee, line)));
            let mut starts: Vec<_> = own.chain(called).collect();
            starts.sort_by_key(|hop| (hop.line, hop.links));
            starts.dedup_by_key(|hop| hop.line);
            causes.extend(starts.into_iter().map(|hop| Cause {
                line: hop.line,
                mode,
                written: None,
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
        let (mut writer, mut route, program) = (None, Vec::new(), self.queries.program);
        let leaf = self.jobs.solution(end).leaves[leaf as usize];
        let is_too_complex = leaf.effects.meets(Effects::CUT_SHORT | Effects::FORGETS);
        let origin = match leaf.origin {
            Origin::Body => self.jobs.body(first.origin).label.to_string(),
            Origin::Named(name) => name.to_string(),
            Origin::Reads(cell, effort) => {
                let (what, cell, way) = match self.world().proofs.of(self.world(), cell, effort) {
                    Finding::Written(write) => {
                        writer = Some(write.at);
                        (
                            "",
                            if cell.field.overlaps(Field::Any) && write.field != Field::Any {
                                Cell { field: write.field, ..cell }
                            } else {
                                cell
                            },
                            write.route.clone(),
                        )
                    }
                    Finding::Leaked(way) => (", which reaches code that cannot be read", cell, way.to_vec()),
                    Finding::TooComplex(way) => (", which goes too far to follow", cell, way.to_vec()),
                    Finding::Constant(_) => unreachable!("a constant is no effect"),
                };
                route = way;
                format!("reads {}{what}", self.spell_cell(cell))
            }
            Origin::ReadsLost(global) => {
                format!("reads an object in {}, which comes from code that was not followed", program.display(global))
            }
            Origin::WritesState(cell, provenance) => {
                chain.extend(self.links(self.write_steps(end, provenance)).into_iter().skip(1));
                format!("writes {}", self.spell_cell(cell))
            }
            Origin::WritesOpaque(field, provenance) => {
                chain.extend(self.links(self.write_steps(end, provenance)).into_iter().skip(1));
                format!("writes {}", spell_path(program, "an object of unknown origin", &[field]))
            }
            Origin::Callback(selector) => match chain.last() {
                Some(Link { line: line @ 1.., .. }) if omitted == 0 => {
                    format!("{}, on line {line}", program.display(selector))
                }
                _ => program.display(selector),
            },
            Origin::Forgotten(selector) => {
                format!("{} on a value too complex to follow", program.display(selector))
            }
            Origin::OverBudget => {
                // The body that joins a send's targets is labelled with its selector.
                let (label, is_join) =
                    (self.jobs.body(end).label, matches!(self.jobs[end].job.task, Task::Join(_) | Task::Sketch(_)));
                format!(
                    "{}, which is too complex to follow",
                    if is_join { program.display(label) } else { label.to_string() }
                )
            }
        };
        Witness { class, origin, chain, omitted, writer, route, is_too_complex }
    }

    fn write_witness(&self, job: JobId, class: Class, write: &Write, way: Provenance) -> Witness {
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
            spell_path(
                self.queries.program,
                &spell_root(self.jobs.body(job), solution.summary.root(write.object)),
                &path,
            )
        };
        let chain = self.links(self.write_steps(job, way));
        Witness {
            class,
            origin: format!("writes {written}"),
            chain,
            omitted: 0,
            writer: None,
            route: Vec::new(),
            is_too_complex: false,
        }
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
        let shown =
            steps.enumerate().filter(|&(index, (job, _))| index == 0 || self.jobs.body(job).kind == BodyKind::Source);
        let link = |(_, (job, line)): (usize, (JobId, u32))| Link {
            body: self.jobs[job].job.task.function().map(|version| self.queries.whole(version)),
            ..Link::new(self.jobs.body(job), line)
        };
        let mut links: Vec<_> = shown.map(link).take(budget::CHAIN_LINKS).collect();
        links.dedup_by_key(|link| (link.function, link.file, link.line));
        links
    }

    fn spell_cell(&self, cell: Cell) -> String {
        // A variable can be written without a look at the heap.
        let heap = self.jobs.heap(cell.owner).filter(|_| !cell.is_variable());
        let mut path = heap.map(|heap| heap.path_to(cell.object)).unwrap_or_default();
        path.push(cell.field);
        spell_cell(self.queries.program, cell.owner, &path)
    }
}

impl Witness {
    /// Less for one that tells more: the network before code loading, and the project's own line before a dependency's
    /// bookkeeping or warnings.
    pub fn rank(&self) -> (bool, bool, u8, usize) {
        let is_in_dependency = self.chain.last().is_some_and(|link| !link.is_own);
        let weight = self.class.weight();
        (
            self.class.is_lost_trail(),
            is_in_dependency && (self.class == Class::Io || weight > Class::Random.weight()),
            weight,
            self.chain.len() + self.omitted,
        )
    }
}

impl Link {
    pub fn place(&self) -> Place {
        Place { file: self.file, line: self.line }
    }

    pub(crate) fn new(body: &Body, line: u32) -> Self {
        Self { function: body.label, file: body.file, line, body: None, is_own: body.is_own }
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
