//! Calls, and the few that mean more than their target says.

use purity_ir::Field;

use super::{Call, Lowering, Value};
use crate::classfile::{Decoded, Invoke, Member, MethodRef, slots};
use crate::names::{STRING, boxed};

impl Lowering<'_> {
    pub(super) fn invoke(&mut self, at: usize, kind: Invoke, method: MethodRef) -> Decoded<()> {
        let mut arguments = self.pop_arguments(method.member, kind != Invoke::Static)?;
        self.recent_stores.clear();
        if self.emitter.tracks_identity() {
            self.calls.push(Call { line: self.code.lines[at], method, arguments: arguments.clone() });
        }
        if let Some(last @ None) = arguments.last_mut()
            && method.member.params.last().is_some_and(|ty| &**ty == "java.util.Comparator")
            && self.emitter.jvm.classes.is_platform(method.class)
        {
            *last = Some(self.emitter.constant("~java.util.Comparator:natural".into()));
        }
        let class = self.definition.class.name;
        let result = if method.is("java.lang.Throwable", "addSuppressed") && self.is_caught(arguments[0]) {
            // The bookkeeping of `try` with resources.
            None
        } else if let [Some(format), values] = arguments[..]
            && (method.is(&STRING, "format") || method.is(&STRING, "formatted"))
            && self.plain_formats.contains(&format)
        {
            let member =
                Member::known("format", "(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;");
            self.emitter.invoke(Invoke::Static, MethodRef { class: *STRING, member }, &[None, None, values])
        } else if self.definition.is_lambda() && is_boxing(method) {
            // A generic interface leaves a lambda no choice but to box.
            Some(self.emitter.constant(method.class))
        } else if method.is("java.lang.Enum", "valueOf") && &*self.definition.member().name == "valueOf" {
            let values = Member::new("values", &format!("()[L{};", class.replace('.', "/")))?;
            let all = self.emitter.invoke(Invoke::Static, MethodRef { class, member: values }, &[]);
            all.map(|all| self.emitter.builder.load(all, Field::Element))
        } else {
            self.note_access_order(method, &arguments);
            self.emitter.invoke(kind, method, &arguments)
        };
        self.push_slots(result, slots(&method.member.result));
        Ok(())
    }

    /// A class that makes an access-ordered map changes it by reading it, which no declared type shows.
    fn note_access_order(&mut self, method: MethodRef, arguments: &[Value]) {
        let jvm = self.emitter.jvm;
        if matches!(&*method.member.name, "get" | "getOrDefault")
            && let Some(&Some(map)) = arguments.first()
            && self.held.contains(&map)
            && jvm.classes.is_subtype(method.class, "java.util.Map".into())
            && jvm.orders_by_access(self.definition.class, method.class)
        {
            self.store(Some(map), Field::Element, None);
        }
    }
}

fn is_boxing(method: MethodRef) -> bool {
    &*method.member.name == "valueOf"
        && matches!(method.member.params[..], [only] if boxed(&only) == Some(method.class))
}
