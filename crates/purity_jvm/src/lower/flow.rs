//! Control flow: the order in which to visit a method's blocks, and the joins between them.

use std::ops::Range;

use purity_ir::{Builder, Meeting, Region, Ways};

use super::emitter::Value;
use crate::classfile::{Code, Damaged, Decoded, Step};

/// Blocks times local variables, or times handlers. Compilers stay some hundred times below it.
const MAX_WORK: usize = 50_000_000;

#[derive(Clone, Default)]
pub(super) struct Frame {
    pub locals: Vec<Value>,
    pub stack: Vec<Value>,
}

pub(super) struct Block {
    pub steps: Range<usize>,
    pub successors: Vec<usize>,
    pub handlers: Vec<usize>,
}

pub(super) struct Flow {
    pub blocks: Vec<Block>,
    /// Reverse post-order, so that only a loop leads back to a block that has been visited.
    pub order: Vec<usize>,
    rank: Vec<usize>,
    is_loop_head: Vec<bool>,
    /// For each local, the highest rank of a block that stores a reference in it.
    last_store: Vec<Option<usize>>,
    /// Each has the locals, and then the stack.
    entries: Vec<Option<Meeting<Value>>>,
    /// One for each block, or none at all if the method tests no parameter.
    regions: Vec<Region>,
    /// For each block with a region, where the ways into it that have been seen so far lead.
    arrivals: Vec<Option<Region>>,
}

impl Flow {
    pub fn new(code: &Code) -> Decoded<Self> {
        let blocks = blocks(code)?;
        let order = reverse_post_order(&blocks);
        let mut rank = vec![0; blocks.len()];
        order.iter().enumerate().for_each(|(position, &block)| rank[block] = position);
        let mut is_loop_head = vec![false; blocks.len()];
        let mut last_store = vec![None; code.locals];
        for &index in &order {
            let block = &blocks[index];
            for &next in block.successors.iter().chain(&block.handlers) {
                is_loop_head[next] |= rank[next] <= rank[index];
            }
            for step in &code.steps[block.steps.clone()] {
                if let Step::Store { local, reference: true, .. } = *step {
                    *last_store.get_mut(local).ok_or(super::NO_SUCH_LOCAL)? = Some(rank[index]);
                }
            }
        }
        let entries = blocks.iter().map(|_| None).collect();
        let (regions, arrivals) = Default::default();
        Ok(Self { blocks, order, rank, is_loop_head, last_store, entries, regions, arrivals })
    }

    pub fn give_regions(&mut self, builder: &mut Builder) {
        self.regions = self.blocks.iter().map(|_| builder.new_region()).collect();
        self.arrivals = vec![None; self.blocks.len()];
    }

    pub fn region_of(&self, block: usize) -> Option<Region> {
        self.regions.get(block).copied()
    }

    /// Leads from the present region into a block. Gives the region that the block's values so far have come from.
    fn arrive(&mut self, block: usize, builder: &mut Builder) -> Option<Region> {
        let present = builder.region;
        builder.branch(present, self.region_of(block)?, Vec::new());
        let earlier = self.arrivals[block].unwrap_or(present);
        self.arrivals[block] = Some(builder.either(earlier, present));
        Some(earlier)
    }

    pub fn frame_at(&mut self, block: usize) -> Frame {
        let entry = &mut self.entries[block];
        let values = if self.is_loop_head[block] {
            entry.as_ref().map(|it| it.values.clone())
        } else {
            entry.take().map(|it| it.values)
        };
        let mut locals = values.unwrap_or_default();
        Frame { stack: locals.split_off(self.last_store.len().min(locals.len())), locals }
    }

    /// Lets the values of a frame flow into a block.
    pub fn enter(&mut self, block: usize, locals: &[Value], stack: &[Value], builder: &mut Builder) {
        let mut ways = Ways { earlier: self.arrive(block, builder), builder };

        if let Some(entry) = &mut self.entries[block] {
            return entry.arrive(locals.iter().chain(stack).copied(), &mut ways);
        }
        let entry = self.entries[block].insert(Meeting::new([locals, stack].concat()));
        let changes_later =
            |&place: &usize| self.last_store.get(place).is_none_or(|last| *last >= Some(self.rank[block]));
        if self.is_loop_head[block] {
            (0..entry.values.len()).filter(changes_later).for_each(|place| entry.open(place, &mut ways));
        }
    }
}

fn blocks(code: &Code) -> Decoded<Vec<Block>> {
    let mut starts = vec![0];
    for (index, step) in code.steps.iter().enumerate() {
        starts.extend(step.targets());
        if !step.falls_through() || !step.targets().is_empty() {
            starts.push(index + 1);
        }
    }
    starts.extend(code.handlers.iter().flat_map(|handler| [handler.covers.start, handler.covers.end, handler.target]));
    starts.push(code.steps.len());
    starts.sort_unstable();
    starts.dedup();
    if starts.len() * (code.locals + code.handlers.len()) > MAX_WORK {
        return Err(Damaged::Content("a method is too complex to follow"));
    }
    let block_at = |step: usize| starts.partition_point(|&start| start < step);
    let block = |bounds: &[usize]| {
        let last = &code.steps[bounds[1] - 1];
        let next = Some(bounds[1]).filter(|&next| last.falls_through() && next < code.steps.len());
        let covering = code.handlers.iter().filter(|handler| handler.covers.contains(&bounds[0]));
        let successors = last.targets().iter().copied().chain(next);
        Block {
            steps: bounds[0]..bounds[1],
            successors: successors.map(block_at).collect(),
            handlers: covering.map(|handler| block_at(handler.target)).collect(),
        }
    };
    Ok(starts.windows(2).map(block).collect())
}

fn reverse_post_order(blocks: &[Block]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; blocks.len()]);
    let mut pending = vec![(0, false)];
    while let Some((index, finished)) = pending.pop() {
        if finished {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            pending.push((index, true));
            let block = &blocks[index];
            pending.extend(block.successors.iter().rev().chain(&block.handlers).map(|&next| (next, false)));
        }
    }
    order.reverse();
    order
}
