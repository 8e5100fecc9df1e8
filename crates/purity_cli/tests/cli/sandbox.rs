//! `purity test`, `purity observe` and `purity instrument`.

use purity_test::{Output, Workspace};
use serde_json::{Value, json};

use crate::workspace;

const FEES: &str = "\
const RATE = 0.03;

export const fee = (amount) => amount * RATE;

export function cheapest(prices) {
  return prices.sort((a, b) => a - b)[0];
}

/** @pure except: time */
export const stamp = (text) => [Date.now(), text];

export const say = (text) => console.log(text);
";

fn named<'j>(run: &'j Value, name: &str) -> &'j Value {
    let functions = run["functions"].as_array().unwrap();
    functions.iter().find(|function| function["name"] == name).unwrap_or_else(|| panic!("no {name} in {run:#}"))
}

/// Holds the outcomes of a run against `// want NAME: OUTCOME [CLASS]` comments.
fn assert_outcomes(page: &str, output: &Output) {
    let run = output.json();
    let wants: Vec<_> = page.lines().filter_map(|line| line.split_once("// want ")?.1.split_once(": ")).collect();
    assert!(!wants.is_empty());
    let wrong = wants.iter().filter_map(|&(name, want)| {
        let got = named(&run, name);
        let (outcome, class) = want.split_once(' ').map_or((want, None), |(outcome, class)| (outcome, Some(class)));
        let has = |class| got["effects"].as_array().unwrap().iter().any(|effect| effect["class"] == class);
        (got["outcome"] != outcome || !class.is_none_or(has)).then(|| format!("want {want}, got {got}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

fn check_page(page: &str) {
    let workspace = workspace().markdown(page);
    let files = workspace.files();
    assert_outcomes(page, &workspace.run(&["test", "--format", "json"]));
    assert_eq!(workspace.files(), files);
}

fn fees() -> Workspace {
    workspace().file("fees.js", FEES)
}

#[test]
fn state() {
    check_page(include_str!("../suites/sandbox/state.md"));
}

#[test]
fn world() {
    check_page(include_str!("../suites/sandbox/world.md"));
}

#[test]
fn syntax() {
    check_page(include_str!("../suites/sandbox/syntax.md"));
}

#[test]
fn a_counterexample_can_be_pasted() {
    let workspace = fees();
    let run = workspace.run(&["test", "--format", "json"]).success().json();
    let found = named(&run, "cheapest");
    assert_eq!((&found["effects"][0]["file"], &found["effects"][0]["line"]), (&json!("fees.js"), &json!(6)));

    let spy = "const cheapest = (x) => { const was = `${x}`; real(x); console.log(was !== `${x}`); };";
    let call = found["counterexample"].as_str().unwrap();
    workspace.write("paste.mjs", format!("{}\n{spy}\n{call}", FEES.replace("function cheapest", "function real")));
    assert_eq!(Output::of(workspace.command("node").arg("paste.mjs")).success().stdout, "true\n");
}

#[test]
fn lines_survive_types_a_byte_order_mark_and_windows_line_ends() {
    let source =
        "\u{feff}interface A {\r\n  é: string\r\n}\r\nexport const f = (a: A) =>\r\n  [a.é,\r\n   Math.random()];\r\n";
    let run = workspace().file("a b.ts", source).run(&["test", "--format", "json"]).json();
    assert_eq!(named(&run, "f")["effects"][0]["line"], 6);
}

#[test]
fn only_a_claim_or_a_named_function_fails_the_run() {
    let workspace = fees();
    let status = |arguments: &[&str]| workspace.run(&[&["test"], arguments].concat()).status;
    assert_eq!([status(&[]), status(&["--only", "fee"]), status(&["--only", "stamp"])], [0, 0, 0]);
    assert_eq!([status(&["--only", "say"]), status(&["--only", "say", "--allow", "console"])], [1, 0]);
    assert_eq!(status(&["--only", "nothing"]), 2);

    workspace.write("fees.js", FEES.replace("except: time", "except: io"));
    let failed = workspace.run(&["test"]);
    assert_eq!(failed.status, 1);
    assert!(failed.stdout.contains("`fees.js#stamp` should be pure, but it depends on the clock"), "{}", failed.stdout);
}

#[test]
fn strict_runs_refuse_outer_names() {
    let page = "
const K = 10;
// want addK: refuted mutable_state
export const addK = (n) => n + K;
// want leak: refuted mutable_state
export function leak(n) { leaked = n; }
// want factorial: held
export const factorial = (n) => (n > 1 && n < 9 ? Math.floor(n) * factorial(n - 1) : 1);
// want chatty: held
export function chatty(n) { console.log(n); }
export class Counter {
  // want bump: refuted mutation
  async bump() { this.count++; }
}
throw new Error('the module is not loaded');
";
    let output = workspace().file("a.js", page).run(&["test", "--strict", "--allow", "console", "--format", "json"]);
    assert_outcomes(page, &output);
    assert_eq!(named(&output.json(), "addK")["effects"][0]["line"], 4);
}

#[test]
fn a_seed_replays_a_run_and_runs_set_its_length() {
    let workspace = fees();
    let run = |seed, runs| workspace.run(&["test", "--format", "json", "--seed", seed, "--runs", runs]).json();
    assert_eq!(run("7", "20"), run("7", "20"));
    assert_ne!(run("7", "20")["functions"], run("8", "20")["functions"]);
    assert!(named(&run("7", "200"), "fee")["calls"].as_u64() > named(&run("7", "20"), "fee")["calls"].as_u64());
}

#[test]
fn a_refuted_pure_verdict_is_a_fault() {
    let output = fees().file("purity.toml", "[known]\n\"fees.js#say\" = \"pure\"\n").run(&["test"]).success();
    assert!(output.stdout.contains("fault in purity: `fees.js#say` was judged pure"), "{}", output.stdout);
}

#[test]
fn a_module_that_throws_is_untested_and_the_rest_still_run() {
    let run = fees().file("bad.js", "export const f = () => 1; null.x").run(&["test", "--format", "json"]).json();
    assert!(named(&run, "f")["reason"].as_str().unwrap().starts_with("its module did not load: TypeError"));
    assert_eq!(named(&run, "fee")["outcome"], "held");
}

#[test]
fn observed_calls() {
    let page = include_str!("../suites/sandbox/observed.md");
    let output = workspace().markdown(page).run(&["observe", "--format", "json", "--", "node", "--test"]).success();
    assert_outcomes(page, &output);
}

#[test]
fn observing_passes_a_failure_on_and_says_when_it_saw_nothing() {
    let output = fees().run(&["observe", "--", "node", "--eval", "process.exit(7)"]);
    assert_eq!(output.status, 7);
    assert!(output.stderr.contains("no call was seen"), "{}", output.stderr);
    assert_eq!(fees().run(&["observe", "--", "no-such-program"]).status, 2);
}

#[test]
fn instrumenting_keeps_each_line_in_its_place() {
    let workspace = fees().file("broken.js", "function (");
    let output = workspace.run(&["instrument", "fees.js"]).success();
    let line = output.stdout.lines().nth(5).unwrap();
    assert_eq!(line, "  return $purity.mutate(prices).sort((a, b) => a - b)[0];");
    assert_eq!(workspace.run(&["instrument", "broken.js"]).status, 2);
}

#[test]
fn a_call_that_is_stuck_in_a_built_in_is_given_up() {
    let source =
        "export const stuck = () => 'a'.repeat(2e6).includes('a'.repeat(1e6) + 'b');\nexport const one = () => 1;";
    let found = workspace().file("a.js", source).run(&["test", "--runs", "1", "--format", "json"]).success().json();
    assert_eq!([&found["functions"][0]["outcome"], &found["functions"][1]["outcome"]], ["untested", "held"]);
}
