//! Call graphs far beyond what people write.

use purity_engine::Verdict;
use purity_ir::Class;

use crate::program::TextProgram;

fn chain(length: usize, call: &str, last: &str) -> String {
    let links = (0..length).map(|n| format!("f{n} = {}\n", call.replace("NEXT", &format!("f{}", n + 1))));
    links.chain([format!("f{length} = {last}")]).collect()
}

#[test]
fn a_chain_of_100_000_calls_has_a_witness_of_bounded_length() {
    let text = chain(100_000, "call NEXT($0)", "changes io \"puts\"; store $0.n");
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    assert_eq!(analysis.facts("f0".into()).classes, [Class::Io, Class::Mutation]);
    let witness = analysis.witness("f0".into(), Class::Io).unwrap();
    assert_eq!((witness.origin.as_str(), witness.chain.len(), witness.omitted), ("puts", 40, 99_961));
}

#[test]
fn a_cycle_of_20_000_functions_settles() {
    let text = chain(19_999, "return call NEXT($0, $1)", "send call($1); return call f0($0, $1) | $0");
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    assert!(program.functions.iter().all(|&function| analysis.facts(function).verdict == Verdict::Conditional));
}

#[test]
fn a_body_past_every_budget_is_unknown_and_says_so() {
    let sends: Vec<_> = (0..2000).map(|n| format!("send m{n}($0)")).collect();
    let text = format!("huge = {}\ncaller = call huge($0)", sends.join("; "));
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    assert_eq!(analysis.facts("caller".into()).verdict, Verdict::Unknown);
    assert_eq!(
        analysis.witness("caller".into(), Class::Unknown).unwrap().origin,
        "huge, which is too complex to follow"
    );
}

#[test]
fn a_global_that_abandoned_code_writes_is_still_state() {
    let sends: Vec<_> = (0..2000).map(|n| format!("send m{n}($0.part)")).collect();
    let text = format!(
        "G.init = store (global G).seen, new List; store (global G).kept, new List; store (global G).given, new List; store (global G).shown, new List
Adder.call = send push($1)
List.push = store $0.[]
huge = changes io; send push($1); send call($3, $4); return $2; {}
caller = send push(call huge($0, (global G).seen, (global G).given, new Adder, (global G).shown))
given = (global G).given.[]
shown = (global G).shown.[]
seen = (global G).seen.[]
kept = (global G).kept.[]",
        sends.join("; ")
    );
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    assert!(!analysis.facts("caller".into()).is_complete);
    let is_pure = ["seen", "given", "shown", "kept"].map(|name| analysis.facts(name.into()).verdict == Verdict::Pure);
    assert_eq!(is_pure, [false, false, false, true]);
}

#[test]
fn a_cycle_of_impure_code_that_writes_many_fields_settles() {
    let step = |n: usize| {
        let stores: Vec<_> = (0..=n % 7).map(|field| format!("store $0.f{}", n + field)).collect();
        let (next, other) = ((n + 1) % 300, n * 7 % 300);
        format!(
            "f{n} = changes io; {}; call f{next}($0, $1); call f{other}($1.a, $0); send m{n}($1)\n",
            stores.join("; ")
        )
    };
    let text: String = (0..300).map(step).collect();
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    assert!(program.functions.iter().all(|&function| analysis.facts(function).classes.contains(&Class::Mutation)));
}

#[test]
fn a_write_to_a_global_is_found_however_much_else_impure_code_does() {
    let sends: Vec<_> = (0..40).map(|n| format!("send m{n}($0, $0)")).collect();
    let methods = (0..40).map(|n| format!("Busy.m{n} = store $0.f{n}, $1; send m{}($1, $0.f{n})\n", (n + 1) % 40));
    let text = format!(
        "G.init = store (global G).inner, new A {{a: new A {{a: new A {{a: new List}}}}}}
List.push = store $0.[]
add = send push($0)
busy = {}
huge = changes io; {} call add((global G).inner.a.a.a)
seen = (global G).inner.a.a.a.[]
{}",
        sends.join("; "),
        "call busy(new Busy); ".repeat(20),
        methods.collect::<String>()
    );
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    assert_eq!(analysis.facts("seen".into()).verdict, Verdict::Impure);
}

#[test]
fn one_complex_call_does_not_lose_the_rest_of_an_initialiser() {
    let sends: Vec<_> = (0..40).map(|n| format!("send m{n}($0, $0)")).collect();
    let methods = (0..40).map(|n| format!("Busy.m{n} = store $0.[], new Busy; send m{}($0.[], $1)\n", (n + 1) % 40));
    let text = format!(
        "G.init = store (global G).plain, call make(); {}
make = return new Quiet
Quiet.call = return $1
busy = {}
use = send call((global G).plain)
{}",
        "call busy(new Busy); ".repeat(20),
        sends.join("; "),
        methods.collect::<String>()
    );
    let program = TextProgram::new(&text);
    let analysis = program.analyse();
    let dump = analysis.dump("Initialise");
    assert!(
        ["Merged", "Shallow", "Flat"].iter().any(|level| dump.contains(level)),
        "it should be over its first budget: {dump}"
    );
    assert_eq!(analysis.facts("use".into()).verdict, Verdict::Pure);
}
