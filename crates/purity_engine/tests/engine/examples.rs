//! One idea to a test. Each line is a function, and its comment is the verdict.

use purity_engine::{Facts, Verdict};
use purity_ir::{Class, Name};

use crate::program::TextProgram;

fn describe(facts: &Facts) -> String {
    let details = match facts.verdict {
        Verdict::Conditional => {
            facts.conditions.iter().map(|condition| condition.position.unwrap().to_string()).collect()
        }
        _ => facts.classes.iter().map(ToString::to_string).collect::<Vec<_>>(),
    };
    format!("{} {}", facts.verdict.name(), details.join(" ")).trim().to_owned()
}

#[track_caller]
fn check_program(program: &TextProgram<'_>, text: &str) {
    let analysis = program.analyse();
    for (code, want) in text.lines().filter_map(|line| line.split_once("# want ")) {
        let function = code.split_whitespace().next().unwrap();
        assert_eq!(describe(&analysis.facts(function.into())), want, "{}", analysis.dump(function));
    }
}

#[track_caller]
fn check(text: &str) {
    check_program(&TextProgram::new(text), text);
    if !text.contains("store") && !text.contains("global") {
        check_program(&TextProgram::immutable(text), text);
    }
}

#[test]
fn impure_outranks_unknown_which_outranks_conditional() {
    check(
        "
calls = send call($1)                        # want conditional 2
loses = send call($1); call missing()        # want unknown unknown
prints = call loses(); changes io            # want impure io unknown
opaque_callback = send call(opaque)          # want unknown higher_order",
    );
}

#[test]
fn each_call_site_gets_its_own_answer() {
    check(
        "
map = return new List {[]: send call($1, $0.[])}   # want conditional 2
Upcase.call = return $1
Puts.call = changes io
shout = call map($0, const Upcase)                 # want pure
show = call map($0, const Puts)                    # want impure io
relay = call map($1, $0)                           # want conditional 1",
    );
}

#[test]
fn making_a_closure_is_not_calling_it() {
    check(
        "
Printer.call = changes io
Chain.call = send call($0.@1, send call($0.@0, $1))
chain = return new Chain {@0: $0, @1: $1}              # want pure
handlers = return new Pair {quiet: new Other, loud: call chain(new Printer, $0)}   # want pure
quiet = send call(call handlers().quiet)               # want pure
loud = send call(call handlers().loud)                 # want impure io",
    );
}

#[test]
fn a_fresh_container_does_not_make_its_contents_fresh() {
    check(
        "
fill = store $0.[], $1                                   # want impure mutation
local = call fill(new List, $0)                          # want pure
boxed = box = new Box {item: $0}; call fill(box.item)    # want impure mutation
reboxed = box = new Box {item: $0}; store box.item       # want pure",
    );
}

#[test]
fn a_shallow_copy_keeps_its_fields_apart() {
    check(
        "
shallow = copy = new Object {^: $0}; store copy.address.city                         # want impure mutation
careful = copy = new Object {^: $0, address: new Object}; store copy.address.city    # want pure",
    );
}

#[test]
fn a_callback_may_mutate_what_it_is_handed() {
    check(
        "
each = send call($1, $0.[])
Bump.call = store $1.count
theirs = call each($0, const Bump)                        # want impure mutation
ours = call each(new List {[]: new Cell}, const Bump)     # want pure",
    );
}

#[test]
fn fresh_does_not_mean_known() {
    check(
        "
lend = cell = new Cell; send call($0, cell); store cell.inner.count    # want conditional 1
Plant.call = store $1.inner, $0.@0
victim = call lend(new Plant {@0: $0})                                 # want impure mutation",
    );
}

#[test]
fn aliased_arguments_see_each_others_stores() {
    check(
        "
Printer.call = changes io
cross = store $0.hook, new Printer; send call($1.hook)
same = cell = new Cell; call cross(cell, cell)    # want impure io
apart = call cross(new Cell, new Cell)            # want pure",
    );
}

#[test]
fn a_write_far_down_a_path_still_counts() {
    check(
        "
deep = store $0.a.b.c.d.e.f                  # want impure mutation
wrapped = call deep(new A {a: new B {b: new C {c: new D {d: new E {e: $0}}}}})    # want impure mutation",
    );
}

#[test]
fn dispatch_reaches_what_the_call_site_cannot_rule_out() {
    check(
        "
Letter.status = pure
Crate.status = observes ets
any = send status($0)                    # want impure ets
letter = call any(new Letter)            # want pure
matched = call any(cast Letter($0))      # want pure",
    );
}

#[test]
fn a_catch_receives_what_callees_throw() {
    let text = "
Printer.call = changes io
raise = throw $0
rescue = call raise(new Printer); send call(catch)    # want impure io";
    check_program(&TextProgram::new(text), text);
}

#[test]
fn a_global_is_a_constant_unless_that_part_is_written_later() {
    check(
        "
G.init = g = global G; store g.limits, new Table; store g.flags, new Table; call _fill()    # want pure
_fill = store (global G).limits.upload
set = store $0.beta
get = $0.beta
limit = (global G).limits.upload           # want pure
enable = call set((global G).flags)        # want impure mutable_state
beta = call get((global G).flags)          # want impure mutable_state
alpha = (global G).flags.alpha             # want pure",
    );
}

#[test]
fn globals_hold_the_closures_that_their_initialisers_made() {
    check("
G.init = g = global G; store g.add, call curry(const Add); store g.log, call curry(const Log); store g.memo, call memoize()
curry = return new Curried {@0: $0}
memoize = return new Memo {@0: new Map}
Curried.call = send call($0.@0)
Memo.call = store $0.@0.[], $1
Add.call = pure
Log.call = changes io
add = send call((global G).add)       # want pure
log = send call((global G).log)       # want impure io
memo = send call((global G).memo)     # want impure mutable_state");
}

#[test]
fn unknown_code_in_an_initialiser_may_have_filled_an_object() {
    check(
        "
G.init = hooks = new Table; store (global G).hooks, hooks; call missing(hooks)
fire = send call((global G).hooks.start)    # want unknown higher_order unknown",
    );
}

#[test]
fn the_two_facts_are_separate() {
    let program =
        TextProgram::new("clock = observes time\nset = store $0.n\nbump = store $0.n, $0.n\nlose = lost unknown");
    let analysis = program.analyse();
    let facts = ["clock", "set", "bump", "lose"]
        .map(|name| analysis.facts(name.into()))
        .map(|facts| (facts.side_effect_free, facts.deterministic));
    assert_eq!(facts, [(Some(true), Some(false)), (Some(false), Some(true)), (Some(false), Some(false)), (None, None)]);
}

#[test]
fn witnesses_are_shortest_and_name_what_is_written() {
    let program = TextProgram::new(
        "top = call far(); call near(); call relay($1.lines)\nfar = call near()\nnear = changes io \"puts\"\nrelay = call push($0)\npush = store $0.[]",
    );
    let analysis = program.analyse();
    let witness = |class| {
        let witness = analysis.witness(Name::new("top"), class).unwrap();
        (witness.chain.iter().map(|link| link.function.as_str()).collect::<Vec<_>>(), witness.origin)
    };
    assert_eq!(witness(Class::Io), (vec!["top", "near"], "puts".to_owned()));
    assert_eq!(witness(Class::Mutation), (vec!["top", "relay", "push"], "writes argument 2.lines[]".to_owned()));
}

#[test]
fn a_send_with_many_targets_still_writes_and_calls_back() {
    let quiet: Vec<_> = (0..12).map(|n| format!("T{n}.visit T{n}.size = return $0.left")).collect();
    check(&format!(
        "{}
Counter.visit = store $0.left.count; send call($1)
Printer.call = changes io
size = send size($0)                        # want pure
visit = send visit($0, $1)                  # want impure mutation
print = send visit($0, new Printer)         # want impure io mutation",
        quiet.join("\n")
    ));
}

#[test]
fn what_unknown_code_gave_an_initialiser_is_not_proved_constant() {
    check(
        "
G.init = store (global G).settings, call missing()
set = store (global G).settings.inner.size      # want impure mutable_state unknown
name = return (global G).settings.name          # want unknown unknown",
    );
}

#[test]
fn a_constant_that_is_put_into_state_can_be_written_from_there() {
    check(
        "
G.init = store (global G).first, new List; store (global G).second, new List
choose = store (global G).chosen, (global G).second
add = store (global G).chosen.[]
first = (global G).first.[]      # want pure
second = (global G).second.[]    # want impure mutable_state",
    );
}

#[test]
fn a_path_that_is_cut_short_still_lies_below_its_start() {
    check(
        "
G.init = store (global G).outer, new A {x: new B {x: new C {x: new D {x: new E {x: new F {x: new H}}}}}}
deep = store $0.x.x.x.x.x.x.count
write = call deep((global G).outer)
above = (global G).outer.x.x.x.x.x.count      # want pure
below = (global G).outer.x.x.x.x.x.x.count    # want impure mutable_state",
    );
}
