//! Commands and what they print, written in a page as `console` blocks.

use std::fs;
use std::path::Path;

use crate::Workspace;

const FENCE: &str = "\n```console\n";
const WIDTH: usize = 120;

impl Workspace {
    /// Runs each `$ purity ...` line in the page's `console` blocks, and checks that its warnings and output follow it.
    /// With `PURITY_UPDATE=1` it writes them there instead. The files that the page has shown so far are built first.
    #[track_caller]
    pub fn assert_console(mut self, page: &Path) {
        let old = fs::read_to_string(page).unwrap();
        let mut parts = old.split(FENCE);
        let mut prose = parts.next().unwrap();
        let mut new = prose.to_owned();
        for part in parts {
            if prose.contains("\n```") {
                self = self.markdown(prose).compiled();
            }
            let (block, rest) = part.split_once("```\n").expect("the block ends");
            let commands = block.lines().filter_map(|line| line.strip_prefix("$ purity"));
            new.extend([FENCE.to_owned()].into_iter().chain(commands.map(|it| self.transcript(it))));
            new.extend(["```\n", rest]);
            prose = rest;
        }
        assert!(new.contains(FENCE), "no `console` blocks");
        if std::env::var_os("PURITY_UPDATE").is_some() {
            fs::write(page, new).unwrap();
        } else if old != new {
            let same = old.lines().zip(new.lines()).take_while(|(a, b)| a == b).count();
            let [want, got] = [&old, &new].map(|text| text.lines().nth(same).unwrap_or("the end of the page"));
            panic!("{}:{}\nwant: {want}\n got: {got}\nPURITY_UPDATE=1 accepts the change", page.display(), same + 1);
        }
    }

    fn transcript(&self, arguments: &str) -> String {
        let output = self.analyse(&arguments.split_whitespace().collect::<Vec<_>>());
        let text = output.stderr + &output.stdout;
        let is_too_long = |line: &&str| line.chars().count() > WIDTH && !arguments.contains("--format");
        assert_eq!(text.lines().find(is_too_long), None);
        format!("$ purity{arguments}\n{text}")
    }
}
