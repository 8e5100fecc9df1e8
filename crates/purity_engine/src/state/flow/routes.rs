//! The way that the subject has come, for a witness.

use purity_ir::{BodyKind, Field};

use super::{Flow, FrameId, Place, SUBJECT, SlotId};
use crate::Link;
use crate::state::Write;

/// Places shown of a long route, at each of its ends.
const SHOWN: usize = 3;

impl Flow<'_> {
    pub(super) fn note_write(&mut self, frame: FrameId, index: u32, slot: SlotId, field: Field) {
        let at = self.link(frame, index);
        if let Some(nearest) = self.fate.writes.iter_mut().find(|write| write.field == field) {
            nearest.is_only &= nearest.at == at;
            return;
        }
        let mut route = self.route(slot);
        route.pop_if(|last| last.function == at.function);
        self.fate.writes.push(Write { field, at, is_only: true, route, is_beyond_budget: false });
    }

    /// One line for each function that the subject goes through to get to a slot: the line at which it leaves.
    pub(super) fn route(&self, slot: SlotId) -> Vec<Link> {
        let before = |&slot: &SlotId| {
            let &(_, from) = self.slots[slot as usize].objects.iter().find(|&&(object, _)| object == SUBJECT)?;
            (from != slot).then_some(from)
        };
        let mut route: Vec<Link> = Vec::new();
        for slot in std::iter::successors(Some(slot), before) {
            let Place::Variable(frame, var) = self.slots[slot as usize].place else { continue };
            let code = self.code(frame);
            let link = code.uses().readers(var).last().map(|&index| self.link(frame, index));
            route.extend(
                link.filter(|link| link.line > 0 && route.last().is_none_or(|last| last.function != link.function)),
            );
        }
        route.reverse();
        if route.len() > 2 * SHOWN {
            route.drain(SHOWN..route.len() - SHOWN);
        }
        route
    }

    /// An instruction of a model is shown as the line that calls the model.
    fn link(&self, mut frame: FrameId, mut index: u32) -> Link {
        while self.code(frame).body.kind != BodyKind::Source
            && let Some(caller) = self.frames[frame as usize].caller
        {
            (frame, index) = caller;
        }
        let body = &self.code(frame).body;
        Link::new(body, body.instructions[index as usize].line)
    }
}
