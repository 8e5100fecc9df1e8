//! Random programs never do what their verdicts rule out.

use fastrand::Rng;
use purity_engine::{Budget, Verdict};
use purity_ir::{Class, Field, Models, Name, Program};

use crate::interpreter::Machine;
use crate::program::TextProgram;

const FUNCTIONS: [&str; 8] = ["f", "g", "h", "k", "A.m", "B.m", "C.call", "D.call"];

/// Closures with an effect each, which shows exactly where they were called.
const PROBES: [(&str, &str); 4] = [("P", "network"), ("Q", "random"), ("R", "port"), ("S", "message")];

const WIDE: [&str; 10] = ["A", "B", "E", "F", "H", "I", "J", "K", "L", "M"];

pub const GLOBALS: [&str; 3] = ["G", "X", "Y"];

/// Small functions that only read globals, and so stay pure unless a write is found.
const READERS: [&str; 6] = ["r0", "r1", "r2", "r3", "r4", "r5"];

const MODELS: &str = "lib_keep = keep $0; changes io
lib_later = later frozen T {@0: $0, @1: $1}; send call($0, $1); changes time
lib_unknown = lost unknown; return opaque
lib_wrap = return new W {@0: $0}
T.call = send call($0.@0, $0.@1)
W.call = return send call($0.@0, $1, $2)
V.get = return $0.a
V.set = store $0.a, $1";

/// In thousandths of the usual one.
const BUDGETS: [usize; 5] = [1000, 100, 20, 4, 0];

struct Generator {
    rng: Rng,
    is_immutable: bool,
    /// Has sends with many targets, and bodies that are likely to go over budget.
    is_heavy: bool,
    /// Mostly passes the objects of globals around.
    is_about_globals: bool,
}

impl Generator {
    fn new(seed: u64, is_immutable: bool) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            is_immutable,
            is_heavy: seed % 4 == 1,
            is_about_globals: !is_immutable && seed.is_multiple_of(2),
        }
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn program(&mut self) -> String {
        let mut lines: Vec<_> = FUNCTIONS.iter().map(|name| format!("{name} = {}", self.body())).collect();
        if self.is_heavy {
            lines.extend(WIDE.map(|ty| format!("{ty}.w = x = nothing; y = nothing; {}", self.statement())));
        }
        lines.extend(PROBES.map(|(ty, class)| format!("{ty}.call = changes {class}")));
        if !self.is_immutable {
            lines.push(MODELS.to_owned());
            lines.push(format!("_p = {}", self.body()));
            for global in GLOBALS {
                let (first, second, more) = (self.object(0), self.object(1), self.statement());
                let stores = format!("store (global {global}).a, x; store (global {global}).b, y");
                lines.push(format!("{global}.init = x = {first}; y = {second}; {stores}; {more}"));
            }
            for reader in READERS {
                lines.push(format!(
                    "{reader} = {}{}",
                    self.global(),
                    self.pick(&["", ".a", ".b", ".[]", ".a.a", ".a.b", ".*"])
                ));
            }
        }
        lines.join("\n")
    }

    fn body(&mut self) -> String {
        let statements: Vec<_> =
            (0..self.rng.u8(2..if self.is_heavy { 9 } else { 6 })).map(|_| self.statement()).collect();
        format!("x = nothing; y = nothing; {}", statements.join("; "))
    }

    fn global(&mut self) -> String {
        format!("(global {}).{}", self.pick(&GLOBALS), self.pick(&["a", "b"]))
    }

    fn statement(&mut self) -> String {
        match self.rng.u8(..if self.is_about_globals { 24 } else { 20 }) {
            20 => format!(
                "call {}({}, {})",
                self.pick(&["lib_keep", "lib_later", "lib_later"]),
                self.value(1),
                self.value(1)
            ),
            21 if self.rng.u8(..4) == 0 => format!("store {}, {}", self.global(), self.value(1)),
            22 if self.rng.u8(..4) == 0 => format!("x = call lib_unknown({})", self.value(1)),
            0 => format!("changes {}", self.pick(&["io", "file", "time", "ets"])),
            1 => format!("throw {}", self.value(2)),
            2..=5 => format!("return {}", self.value(2)),
            9..=12 => {
                format!("send call(({}){})", self.value(1), self.pick(&["", ".a", ".a", ".b", ".@0", ".a.a", ".[]"]))
            }
            6..=8 if !self.is_immutable => {
                format!("store ({}).{}, {}", self.value(1), self.pick(&["a", "b", "[]", "*"]), self.value(1))
            }
            _ => format!("{} = {}", self.pick(&["x", "y"]), self.value(2)),
        }
    }

    fn value(&mut self, depth: u8) -> String {
        let Some(below) = depth.checked_sub(1) else {
            return self.pick(&["x", "y", "x", "y", "$0", "$1", "$2", "$1+"]).to_owned();
        };
        match self.rng.u8(..if self.is_about_globals { 44 } else { 32 }) {
            32..=39 | 22..=27 if self.is_about_globals => self.global(),
            40 | 41 => format!("call _p({})", self.arguments(below)),
            42 => format!("call lib_wrap({})", self.value(below)),
            43 => format!("new V {{a: {}}}", self.value(below)),
            0..=4 => {
                format!("({}).{}", self.value(below), self.pick(&["a", "b", "a", "[]", "@0", "*", "a.b.a.b", "**"]))
            }
            5..=10 => self.object(below),
            11..=14 => format!("call {}({})", self.pick(&FUNCTIONS[..4]), self.arguments(below)),
            15..=18 => {
                format!("send {}({}, {})", self.pick(&["m", "call", "w"]), self.value(below), self.arguments(below))
            }
            19 => format!("cast {}({})", self.pick(&["A", "B"]), self.value(below)),
            22..=29 => self.probe(),
            20 => "catch".to_owned(),
            21 if !self.is_immutable => self.global(),
            _ => self.value(0),
        }
    }

    fn probe(&mut self) -> String {
        format!("frozen {}", PROBES[self.rng.usize(..PROBES.len())].0)
    }

    fn object(&mut self, depth: u8) -> String {
        let keyword = if self.is_immutable { "frozen" } else { "new" };
        let (ty, first, second) =
            (self.pick(&["A", "B", "C", "D"]), self.pick(&["a", "@0"]), self.pick(&["b", "[]", "^", "^^"]));
        let held = if self.rng.bool() { self.probe() } else { self.value(depth) };
        format!("{keyword} {ty} {{{first}: {held}, {second}: {}}}", self.value(0))
    }

    fn arguments(&mut self, depth: u8) -> String {
        format!("{}, {}{}", self.value(depth), self.pick(&["", "", "", "..."]), self.value(depth))
    }
}

/// Gives how many functions were seen to have an effect, and how many were judged harmless.
fn cross_examine(seed: u64, is_immutable: bool) -> (usize, usize) {
    let text = Generator::new(seed, is_immutable).program();
    let program = if is_immutable { TextProgram::immutable(&text) } else { TextProgram::new(&text) };
    let functions: Vec<_> =
        FUNCTIONS.iter().chain(if is_immutable { &[][..] } else { &READERS }).map(|name| Name::new(name)).collect();
    let analyses = BUDGETS.map(|per_mille| program.analyse_some(&functions, Budget { per_mille }));
    let mut machine = Machine::start(&program, seed);
    let (mut effectful, mut harmless) = (0, 0);
    for &function in functions.iter().cycle().take(4 * functions.len()) {
        let observed = machine.run(function, &["A", "B", "Data"], &[Field::named("a"), Field::named("b")]);
        effectful += usize::from(!observed.classes.is_empty());
        harmless += usize::from(analyses[0].facts(function).verdict <= Verdict::Conditional);
        for (analysis, budget) in analyses.iter().zip(BUDGETS) {
            let facts = analysis.facts(function);
            let context =
                || format!("seed {seed}, budget {budget}, {function}: saw {observed:?}, said {facts:?}\n{text}");
            assert!(facts.classes.iter().all(|&class| analysis.witness(function, class).is_some()), "{}", context());
            let is_vague =
                |class: &Class| matches!(class, Class::Mutation | Class::MutableState) || class.is_lost_trail();
            if facts.verdict <= Verdict::Conditional {
                assert!(observed.classes.is_empty(), "{}", context());
                let is_listed = |&index: &u16| facts.conditions.iter().any(|condition| condition.parameter <= index);
                assert!(observed.conditions.iter().all(is_listed), "{}", context());
            } else if facts.is_complete && !facts.classes.iter().any(is_vague) {
                assert!(observed.classes.iter().all(|class| facts.classes.contains(class)), "{}", context());
            }
        }
    }
    (effectful, harmless)
}

fn seeds() -> std::ops::Range<u64> {
    #[expect(clippy::disallowed_methods, reason = "a test may be told how long to run")]
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = number("PURITY_SEED").unwrap_or(0);
    first..first + number("PURITY_PROGRAMS").unwrap_or(300)
}

/// Calls `check` with a mutable and an immutable program for each seed.
fn for_each_program(check: impl Fn(u64, &str, &TextProgram<'_>)) {
    for (seed, is_immutable) in seeds().flat_map(|seed| [(seed, false), (seed, true)]) {
        let text = Generator::new(seed, is_immutable).program();
        check(seed, &text, &if is_immutable { TextProgram::immutable(&text) } else { TextProgram::new(&text) });
    }
}

#[test]
fn a_smaller_budget_never_adds_a_pure() {
    for_each_program(|seed, text, program| {
        let analyses = BUDGETS.map(|per_mille| program.analyse_some(&program.functions, Budget { per_mille }));
        for &function in &program.functions {
            let verdicts = analyses.each_ref().map(|analysis| analysis.facts(function).verdict);
            let is_harmless = |verdict: &Verdict| *verdict <= Verdict::Conditional;
            assert!(
                is_harmless(&verdicts[0]) || !verdicts.iter().any(is_harmless),
                "seed {seed}, {function}: {verdicts:?}\n{text}"
            );
        }
    });
}

#[test]
fn asking_about_one_function_gives_the_same_answer_as_asking_about_all() {
    for_each_program(|seed, text, program| {
        let budget = Budget { per_mille: BUDGETS[usize::try_from(seed / 4).unwrap() % 4] };
        let all = program.analyse_some(&program.functions, budget);
        for &function in program.functions.iter().skip(usize::try_from(seed).unwrap() % 3).step_by(3) {
            let (alone, together) = (program.analyse_some(&[function], budget).facts(function), all.facts(function));
            assert_eq!(format!("{alone:?}"), format!("{together:?}"), "seed {seed}, {function}\n{text}");
        }
    });
}

fn cross_examine_many(is_immutable: bool) {
    let counts = seeds().map(|seed| cross_examine(seed, is_immutable));
    let (effectful, harmless) = counts.fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    assert!(
        effectful > 400 && harmless > 400,
        "too one-sided to show much: {effectful} effectful, {harmless} harmless"
    );
}

#[test]
fn no_effect_is_missed_with_mutable_data() {
    cross_examine_many(false);
}

/// In this program, only the first solve of `D.call`, which calls itself, loses the trail.
#[test]
fn a_function_that_calls_itself_has_a_chain_for_each_class() {
    cross_examine(1141, false);
}

#[test]
fn no_effect_is_missed_with_immutable_data() {
    cross_examine_many(true);
}

#[test]
fn threads_do_not_change_the_result() {
    for seed in 0..30 {
        let text = Generator::new(seed, false).program();
        let program = TextProgram::new(&text);
        let dump = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| program.analyse().dump(""))
        };
        assert_eq!(dump(1), dump(4), "seed {seed}");
    }
}

#[test]
fn a_printed_body_reads_back_with_the_same_verdict() {
    for seed in 0..50 {
        let text = Generator::new(seed, true).program();
        let program = TextProgram::immutable(&text);
        let printed = program
            .functions
            .iter()
            .map(|&name| format!("{name} =\n{}", program.body(name)))
            .collect::<Vec<_>>()
            .concat();
        let reread = TextProgram::immutable(&printed);
        let (before, after) = (program.analyse(), reread.analyse());
        assert!(
            program.functions.iter().all(|&name| before.facts(name).classes == after.facts(name).classes),
            "seed {seed}"
        );
    }
}

#[test]
fn damaged_text_is_an_error_or_a_body_and_never_a_panic() {
    let mut refused = 0;
    for seed in 0..500 {
        let mut generator = Generator::new(seed, false);
        let mut text = generator.program();
        let at = generator.rng.usize(..text.len());
        text.replace_range(at..=at, generator.pick(&["", "(", "`", "é", "\n", "\"", "$", " = "]));
        refused += usize::from(!Models::new([text.as_str()]).errors().is_empty());
    }
    assert!(refused > 250, "only {refused} were refused");
}
