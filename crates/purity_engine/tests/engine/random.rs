//! Random programs never do what their verdicts rule out.

use fastrand::Rng;
use purity_engine::Verdict;
use purity_ir::{Class, Field, Models, Name, Program};

use crate::interpreter::Machine;
use crate::program::TextProgram;

const FUNCTIONS: [&str; 8] = ["f", "g", "h", "k", "A.m", "B.m", "C.call", "D.call"];

/// Closures with an effect each, which shows exactly where they were called.
const PROBES: [(&str, &str); 4] = [("P", "network"), ("Q", "random"), ("R", "port"), ("S", "message")];

const WIDE: [&str; 10] = ["A", "B", "E", "F", "H", "I", "J", "K", "L", "M"];

struct Generator {
    rng: Rng,
    is_immutable: bool,
    /// Has sends with many targets, and bodies that are likely to go over budget.
    is_heavy: bool,
}

impl Generator {
    fn new(seed: u64, is_immutable: bool) -> Self {
        Self { rng: Rng::with_seed(seed), is_immutable, is_heavy: seed % 2 == 1 }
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
            lines.push(format!(
                "G.init = x = {}; y = {}; store (global G).a, x; store (global G).b, y",
                self.object(0),
                self.object(0)
            ));
        }
        lines.join("\n")
    }

    fn body(&mut self) -> String {
        let statements: Vec<_> =
            (0..self.rng.u8(2..if self.is_heavy { 9 } else { 6 })).map(|_| self.statement()).collect();
        format!("x = nothing; y = nothing; {}", statements.join("; "))
    }

    fn statement(&mut self) -> String {
        match self.rng.u8(..20) {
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
        match self.rng.u8(..32) {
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
            21 if !self.is_immutable => format!("(global G).{}", self.pick(&["a", "b"])),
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
    let analysis = program.analyse();
    let mut machine = Machine::start(&program, seed);
    let (mut effectful, mut harmless) = (0, 0);
    for &function in FUNCTIONS.map(Name::new).iter().cycle().take(3 * FUNCTIONS.len()) {
        let facts = analysis.facts(function);
        let observed = machine.run(function, &["A", "B", "Data"], &[Field::named("a"), Field::named("b")]);
        let context = || format!("seed {seed}, {function}: saw {observed:?}, said {facts:?}\n{text}");
        assert!(facts.classes.iter().all(|&class| analysis.witness(function, class).is_some()), "{}", context());
        effectful += usize::from(!observed.classes.is_empty());
        if facts.verdict <= Verdict::Conditional {
            harmless += 1;
            assert!(observed.classes.is_empty(), "{}", context());
            assert!(
                observed.conditions.iter().all(|&index| facts.conditions.iter().any(|c| c.parameter <= index)),
                "{}",
                context()
            );
        } else if !facts
            .classes
            .iter()
            .any(|class| matches!(class, Class::Mutation | Class::MutableState) || class.is_lost_trail())
        {
            assert!(observed.classes.iter().all(|class| facts.classes.contains(class)), "{}", context());
        }
    }
    (effectful, harmless)
}

fn cross_examine_many(is_immutable: bool) {
    let programs = std::env::var("PURITY_PROGRAMS").map_or(300, |count| count.parse().unwrap());
    let counts = (0..programs).map(|seed| cross_examine(seed, is_immutable));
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
