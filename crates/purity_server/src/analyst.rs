//! One run of the analysis, in a process of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, unbounded};

use crate::exchange::{Answer, Question};

/// Dropping it stops the work.
pub struct Analyst {
    process: Child,
    /// It closes when the process has no more to say.
    pub answers: Receiver<Answer>,
    complaints: Receiver<String>,
}

impl Analyst {
    pub fn start(mut command: Command, question: &Question) -> Result<Self> {
        let question = serde_json::to_vec(question)?;
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (|| Some((process.stdin.take()?, process.stdout.take()?, process.stderr.take()?)))();
        let (mut input, output, mut errors) = pipes.context("the analyst has no pipes")?;
        let ((answer, answers), (complain, complaints)) = (unbounded(), unbounded());
        // A pipe breaks when its process is killed or fails, and the exit status tells which.
        std::thread::spawn(move || {
            let _ = input.write_all(&question);
            drop(input);
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.map_while(|line| serde_json::from_str(&line).ok()).try_for_each(|it| answer.send(it))
        });
        std::thread::spawn(move || {
            let mut text = String::new();
            let _ = errors.read_to_string(&mut text);
            complain.send(text)
        });
        Ok(Self { process, answers, complaints })
    }

    /// Its warnings, or else why it failed.
    pub fn finish(mut self) -> Result<String, String> {
        let status = self.process.wait().map_err(|error| error.to_string())?;
        let text = self.complaints.recv().unwrap_or_default().trim().to_owned();
        match text.rsplit_once("error: ") {
            _ if status.success() => Ok(text),
            Some((_, error)) => Err(error.to_owned()),
            None => Err(format!("the analysis stopped ({status}) {text}")),
        }
    }
}

impl Drop for Analyst {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
