//! An index of one body, so that a proof can look at just the instructions that an object reaches.

use purity_ir::{Body, Field, Name, Op, Receiver, Var};
use rustc_hash::FxHashMap;

/// Copies that are looked through to find a variable's type.
const MOST_COPIES: u8 = 4;

/// Instructions, by their indexes.
pub struct Uses {
    readers: Table,
    writers: Table,
    /// Loads and stores, each under the global that it is on, if any.
    accesses: FxHashMap<(Option<Name>, Field), Vec<u32>>,
    /// `New` and `Const`.
    makers: FxHashMap<Name, Vec<u32>>,
    pub parameters: Vec<u32>,
    /// `Return`, `Throw` and `Catch`.
    pub exits: Vec<u32>,
    /// `Call` and `Send`.
    pub calls: Vec<u32>,
}

/// By variable.
struct Table {
    starts: Vec<u32>,
    instructions: Vec<u32>,
}

impl Table {
    fn new(mut pairs: Vec<(Var, u32)>, variables: u32) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts = vec![0; variables as usize + 1];
        for (var, _) in &pairs {
            starts[var.0 as usize + 1] += 1;
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        Self { starts, instructions: pairs.into_iter().map(|(_, index)| index).collect() }
    }

    fn get(&self, var: Var) -> &[u32] {
        &self.instructions[self.starts[var.0 as usize] as usize..self.starts[var.0 as usize + 1] as usize]
    }
}

impl Uses {
    pub fn new(body: &Body) -> Self {
        let ops = || (0..).zip(body.instructions.iter().map(|instruction| &instruction.op));
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for (index, op) in ops() {
            op.for_each_operand(|var| reads.push((var, index)));
            writes.extend(op.target().map(|var| (var, index)));
        }
        let (readers, writers) = (Table::new(reads, body.variables), Table::new(writes, body.variables));
        let (accesses, makers, parameters, exits, calls) = Default::default();
        let mut uses = Self { readers, writers, accesses, makers, parameters, exits, calls };
        for (index, op) in ops() {
            let list = match *op {
                Op::Load { object, field, .. } | Op::Store { object, field, .. } => {
                    uses.accesses.entry((uses.global(body, object), field)).or_default()
                }
                Op::New { ref object, .. } => uses.makers.entry(object.ty).or_default(),
                Op::Const { ty, .. } => uses.makers.entry(ty).or_default(),
                Op::Param { .. } | Op::Rest { .. } => &mut uses.parameters,
                Op::Return(_) | Op::Throw(_) | Op::Catch { .. } => &mut uses.exits,
                Op::Call { .. } | Op::Send { .. } => &mut uses.calls,
                _ => continue,
            };
            list.push(index);
        }
        uses
    }

    pub fn readers(&self, var: Var) -> &[u32] {
        self.readers.get(var)
    }

    pub fn writers(&self, var: Var) -> &[u32] {
        self.writers.get(var)
    }

    pub fn accesses(&self, global: Option<Name>, field: Field) -> &[u32] {
        self.accesses.get(&(global, field)).map_or(&[], Vec::as_slice)
    }

    pub fn makers(&self, ty: Name) -> &[u32] {
        self.makers.get(&ty).map_or(&[], Vec::as_slice)
    }

    /// The one instruction that gives a variable its values, through any copies.
    pub fn source<'b>(&self, body: &'b Body, mut var: Var) -> Option<&'b Op> {
        for _ in 0..MOST_COPIES {
            let &[only] = self.writers(var) else { return None };
            match &body.instructions[only as usize].op {
                Op::Copy { from, .. } => var = *from,
                op => return Some(op),
            }
        }
        None
    }

    pub fn global(&self, body: &Body, var: Var) -> Option<Name> {
        if let Op::Global { name, .. } = self.source(body, var)? { Some(*name) } else { None }
    }

    /// What the body itself shows of a variable's type.
    pub fn receiver(&self, body: &Body, var: Var) -> Receiver {
        self.receiver_within(body, var, MOST_COPIES).unwrap_or(Receiver::Declared(None))
    }

    fn receiver_within(&self, body: &Body, var: Var, copies: u8) -> Option<Receiver> {
        let writers = Some(self.writers(var)).filter(|writers| writers.len() <= MOST_COPIES.into())?;
        let mut types = writers.iter().map(|&index| match body.instructions[index as usize].op {
            Op::New { ref object, .. } => Some(Receiver::Exact(object.ty)),
            Op::Const { ty, .. } => Some(Receiver::Exact(ty)),
            Op::Cast { ty, .. } => Some(Receiver::Declared(Some(ty))),
            Op::Copy { from, .. } => self.receiver_within(body, from, copies.checked_sub(1)?),
            _ => None,
        });
        types.next()?.filter(|&first| types.all(|other| other == Some(first)))
    }
}
