//! Answers written as comments in the code that they are about.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::Workspace;

impl Workspace {
    /// Checks each comment such as `// want total: pure`, `# want log: impure io` or
    /// `% want map: conditional 1 | unknown` against the nearest function of that name.
    #[track_caller]
    pub fn assert_verdicts(&self) {
        let report = self.analyse(&["report", "--format", "json"]).success().json();
        let functions = report["functions"].as_array().unwrap();
        let (mut checked, mut faults) = (0, Vec::new());
        for (file, number, line) in self.lines() {
            let Some((name, want)) = comment(&line, "want ").and_then(|text| text.split_once(": ")) else { continue };
            checked += 1;
            let named: Vec<_> =
                functions.iter().filter(|function| function["name"] == name && function["file"] == *file).collect();
            if named.is_empty() {
                faults.push(format!("{file}:{number}: `{name}` is not listed"));
            }
            let nearest =
                named.into_iter().min_by_key(|function| function["line"].as_u64().unwrap().abs_diff(number + 1));
            if let Some(function) =
                nearest.filter(|function| !want.split('|').any(|option| is_as_wanted(function, option.trim())))
            {
                faults.push(format!("{file}:{number}: want {want}, got {function}"));
            }
        }
        assert!(checked > 0, "no `want` comments");
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    /// Checks that `purity check` has an error on each line that ends `// broken`, and on no other.
    #[track_caller]
    pub fn assert_claims(&self) {
        let output = self.analyse(&["check", "--format", "json"]);
        let mut errors = BTreeMap::new();
        for finding in
            output.json()["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error")
        {
            let place = (finding["file"].as_str().unwrap_or_default().to_owned(), finding["line"].as_u64().unwrap());
            errors.insert(place, finding["message"].to_string());
        }
        assert_eq!(output.status, i32::from(!errors.is_empty()), "{}", output.stderr);
        let mut faults = Vec::new();
        for (file, number, line) in self.lines() {
            if comment(&line, "broken").is_some() && errors.remove(&(file.clone(), number)).is_none() {
                faults.push(format!("{file}:{number}: missed {}", line.trim()));
            }
        }
        faults.extend(errors.iter().map(|((file, number), message)| format!("{file}:{number}: false alarm {message}")));
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn lines(&self) -> impl Iterator<Item = (String, u64, String)> {
        self.files().into_iter().flat_map(|file| {
            let text = fs::read_to_string(self.path().join(&file)).unwrap_or_default();
            (1..).zip(text.lines()).map(|(number, line)| (file.clone(), number, line.to_owned())).collect::<Vec<_>>()
        })
    }
}

/// What follows `keyword` at the start of a line's comment.
fn comment<'l>(line: &'l str, keyword: &str) -> Option<&'l str> {
    ["// ", "# ", "% "].iter().find_map(|marker| Some(line.split_once(&format!("{marker}{keyword}"))?.1))
}

fn is_as_wanted(function: &Value, want: &str) -> bool {
    let (verdict, detail) = want.split_once(' ').unwrap_or((want, ""));
    let list = |key: &str| function[key].as_array().unwrap().iter();
    let has_detail = match verdict {
        _ if detail.is_empty() => true,
        "conditional" => list("conditions").map(Value::to_string).collect::<Vec<_>>().join(",") == detail,
        _ => list("effects").chain(list("lost")).any(|effect| effect["class"] == detail),
    };
    function["verdict"] == verdict && has_detail
}
