//! Writing a body one instruction at a time.

use crate::{
    Allocation, Arguments, Body, BodyKind, Class, Field, Guards, Instruction, Mode, Name, Op, Party, Region, Role, Var,
};

pub struct Builder {
    /// Set `file`, `role` and the like here.
    pub body: Body,
    /// The line that the next instructions get.
    pub line: u32,
    /// Likewise.
    pub region: Region,
}

impl Builder {
    pub fn new(label: Name, kind: BodyKind) -> Self {
        let instructions = Vec::new();
        Self {
            body: Body {
                label,
                file: None,
                kind,
                role: Role::Ordinary,
                is_own: false,
                is_open: false,
                receivers: &[],
                variables: 0,
                instructions,
                guards: Guards::default(),
            },
            line: 0,
            region: Region::default(),
        }
    }

    pub fn finish(self) -> Body {
        self.body
    }

    /// A new variable, empty until something is copied into it.
    pub fn variable(&mut self) -> Var {
        self.body.variables += 1;
        Var(self.body.variables - 1)
    }

    pub fn push(&mut self, op: Op) {
        self.body.instructions.push(Instruction { line: self.line, region: self.region, op });
    }

    fn assign(&mut self, op: impl FnOnce(Var) -> Op) -> Var {
        let to = self.variable();
        self.push(op(to));
        to
    }

    pub fn param(&mut self, index: u16) -> Var {
        self.assign(|to| Op::Param { to, index })
    }

    pub fn rest(&mut self, from: u16) -> Var {
        self.assign(|to| Op::Rest { to, from })
    }

    pub fn constant(&mut self, ty: Name) -> Var {
        self.assign(|to| Op::Const { to, ty })
    }

    pub fn opaque(&mut self, ty: Option<Name>) -> Var {
        self.assign(|to| Op::Opaque { to, ty })
    }

    pub fn global(&mut self, name: Name) -> Var {
        self.assign(|to| Op::Global { to, name })
    }

    pub fn copy(&mut self, to: Var, from: Var) {
        self.push(Op::Copy { to, from });
    }

    /// A variable that holds the values of all of `sources`.
    pub fn join(&mut self, sources: impl IntoIterator<Item = Var>) -> Var {
        let to = self.variable();
        for from in sources {
            self.copy(to, from);
        }
        to
    }

    pub fn cast(&mut self, from: Var, ty: Name) -> Var {
        self.assign(|to| Op::Cast { to, from, ty })
    }

    pub fn new_object(&mut self, ty: Name, fields: Vec<(Field, Var)>) -> Var {
        self.assign(|to| Op::New { to, object: Box::new(Allocation { ty, frozen: false, fields }) })
    }

    pub fn new_frozen(&mut self, ty: Name, fields: Vec<(Field, Var)>) -> Var {
        self.assign(|to| Op::New { to, object: Box::new(Allocation { ty, frozen: true, fields }) })
    }

    pub fn load(&mut self, object: Var, field: Field) -> Var {
        self.assign(|to| Op::Load { to, object, field })
    }

    pub fn store(&mut self, object: Var, field: Field, value: Var) {
        self.push(Op::Store { object, field, value });
    }

    pub fn call(&mut self, function: Name, arguments: impl Into<Arguments>) -> Var {
        self.assign(|to| Op::Call { to, function, arguments: arguments.into() })
    }

    pub fn send(&mut self, selector: Name, receiver: Var, arguments: impl Into<Arguments>) -> Var {
        self.assign(|to| Op::Send { to, selector, receiver, arguments: arguments.into() })
    }

    pub fn effect(&mut self, class: Class, mode: Mode, origin: Option<Name>) {
        self.push(Op::Effect { class, mode, origin });
    }

    /// Ends the trail here, and gives the value that the unknown code hands back.
    pub fn lose(&mut self, class: Class, origin: Option<Name>) -> Var {
        self.effect(class, Mode::Both, origin);
        self.opaque(None)
    }

    pub fn assume(&mut self, sentence: Name) {
        self.push(Op::Assume(sentence));
    }

    pub fn give(&mut self, value: Var, party: Party) {
        self.push(Op::Give { value, party });
    }

    pub fn ret(&mut self, value: Var) {
        self.push(Op::Return(value));
    }

    pub fn throw(&mut self, value: Var) {
        self.push(Op::Throw(value));
    }

    pub fn catch(&mut self) -> Var {
        self.assign(|to| Op::Catch { to })
    }
}

impl Body {
    /// Stands for code that is missing, damaged, or native and without a model.
    pub fn unreadable(label: Name) -> Self {
        let mut builder = Builder::new(label, BodyKind::Model);
        let result = builder.lose(Class::Unknown, None);
        builder.ret(result);
        builder.throw(result);
        builder.finish()
    }
}
