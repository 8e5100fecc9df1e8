//! One `QuickJS` realm: its limits, and the few things that the runtime can ask of the host.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Exception, Function, Object, Persistent, Runtime};
use serde::{Deserialize, Serialize};

use super::Settings;
use super::modules::Modules;
use crate::outcome::Report;
use crate::runtime;

const MEMORY_LIMIT: usize = 512 << 20;
const STACK_LIMIT: usize = 4 << 20;
/// `QuickJS` asks whether to go on after this many thousand loop turns and calls.
const FUEL_PER_POLL: u32 = 10;
/// Fuel is the limit that a seed replays. This one is for steps that each take long, such as sorting a huge array.
const TIME_PER_FUEL: Duration = Duration::from_millis(5);

/// Loading a module has the most fuel, but no more time than this.
const LONGEST: Duration = Duration::from_mins(1);
/// How long a realm that is past its time gets to stop by itself.
const GRACE: Duration = Duration::from_secs(1);

/// The `Plan` of `runtime/isolate/types.d.ts`.
#[derive(Serialize)]
pub struct Plan<'p> {
    pub file: &'p str,
    #[serde(flatten)]
    pub settings: &'p Settings,
    pub chosen: Vec<usize>,
    pub readers: Vec<usize>,
    pub writers: Vec<String>,
    pub excluded: Vec<usize>,
}

pub enum Failure {
    Unloadable(String),
    /// A call never came back.
    Stuck {
        by: usize,
        error: String,
    },
    /// A function left the realm unfit for more calls. The report is what it had shown by then.
    Wrecked {
        by: usize,
        error: String,
        report: Option<Report>,
    },
}

#[derive(Deserialize)]
struct Progress {
    current: Option<usize>,
    subjects: Vec<Report>,
}

pub fn run(modules: &Arc<Modules>, plan: &Plan<'_>) -> Result<Vec<Report>, Failure> {
    let (modules, watch) = (Arc::clone(modules), Arc::new(Watch::default()));
    let plan = serde_json::to_string(plan).map_err(|error| Failure::Unloadable(error.to_string()))?;
    let (sender, ending) = mpsc::channel();
    let work = {
        let watch = Arc::clone(&watch);
        move || drop(sender.send(run_here(&modules, &plan, watch)))
    };
    thread::Builder::new()
        .stack_size(STACK_LIMIT * 4)
        .spawn(work)
        .map_err(|error| Failure::Unloadable(error.to_string()))?;
    let ran = loop {
        match ending.recv_timeout(GRACE / 4) {
            Ok(ran) => break ran,
            Err(RecvTimeoutError::Disconnected) => return Err(Failure::Unloadable("the sandbox failed".to_owned())),
            Err(RecvTimeoutError::Timeout) => watch.check()?,
        }
    };
    match ran.map_err(|error| Failure::Unloadable(error.to_string()))? {
        (Ok(None), progress) => Ok(progress.subjects),
        (Err(error), Progress { current: Some(by), subjects }) => {
            Err(Failure::Wrecked { by, error, report: subjects.into_iter().find(|report| report.id == by) })
        }
        (Ok(Some(reason)) | Err(reason), _) => Err(Failure::Unloadable(reason)),
    }
}

/// Nothing can interrupt a built-in, so a realm that is stuck in one is left behind.
#[derive(Default)]
struct Watch {
    /// The function that is running, and when its time is up.
    running: Mutex<(Option<usize>, Option<Instant>)>,
}

impl Watch {
    fn lock(&self) -> MutexGuard<'_, (Option<usize>, Option<Instant>)> {
        self.running.lock().expect("no holder panics")
    }

    fn check(&self) -> Result<(), Failure> {
        let error = "it ran into the limit on time, inside a built-in".to_owned();
        match *self.lock() {
            (_, deadline) if deadline.is_none_or(|deadline| Instant::now() < deadline + GRACE) => Ok(()),
            (Some(by), _) => Err(Failure::Stuck { by, error }),
            (None, _) => Err(Failure::Unloadable(error)),
        }
    }
}

/// What the session returned or threw, and how far it got.
type Ending = (Result<Option<String>, String>, Progress);

fn run_here(modules: &Arc<Modules>, plan: &str, watch: Arc<Watch>) -> anyhow::Result<Ending> {
    let engine = Runtime::new()?;
    engine.set_memory_limit(MEMORY_LIMIT);
    engine.set_max_stack_size(STACK_LIMIT);
    let tank = Rc::new(Tank { watch, ..Tank::default() });
    engine.set_interrupt_handler(Some(Box::new({
        let tank = Rc::clone(&tank);
        move || tank.burn()
    })));

    let context = Context::full(&engine)?;
    let (ending, report) = context.with(|ctx| -> anyhow::Result<_> {
        let session = start(&ctx, modules, &tank, plan).catch(&ctx).map_err(|error| anyhow::anyhow!("{error}"))?;
        let ending = session.get::<_, Function>("run")?.call(()).catch(&ctx).map_err(|error| error.to_string());
        Ok((ending, Persistent::save(&ctx, session.get::<_, Function>("report")?)))
    })?;
    engine.set_memory_limit(MEMORY_LIMIT * 2);
    tank.fill(1_000_000);
    let progress: String = context.with(|ctx| report.restore(&ctx)?.call(()))?;
    Ok((ending, serde_json::from_str(&progress)?))
}

fn start<'js>(ctx: &Ctx<'js>, modules: &Arc<Modules>, tank: &Rc<Tank>, plan: &str) -> rquickjs::Result<Object<'js>> {
    let boot = Object::new(ctx.clone())?;
    compile_runtime(ctx.clone(), "isolate/boot.js".to_owned())?.call::<_, ()>((boot.clone(),))?;
    let compile = Function::new(ctx.clone(), compile_runtime)?;
    let start: Function = boot.get::<_, Function>("exports")?.call((compile, "isolate/main.js"))?;
    start.call((host(ctx, modules, tank)?, plan))
}

/// The `Host` of `runtime/isolate/types.d.ts`.
fn host<'js>(ctx: &Ctx<'js>, modules: &Arc<Modules>, tank: &Rc<Tank>) -> rquickjs::Result<Object<'js>> {
    let host = Object::new(ctx.clone())?;
    let find = {
        let modules = Arc::clone(modules);
        move |ctx: &Ctx<'js>, name: &str| modules.get(name).map_err(|reason| Exception::throw_message(ctx, &reason))
    };
    let manifest = {
        let find = find.clone();
        move |ctx: Ctx<'js>, name: String| find(&ctx, &name).map(|module| module.manifest.clone())
    };
    let compile = move |ctx: Ctx<'js>, name: String| evaluate(&ctx, &find(&ctx, &name)?.code, name);
    let guard = {
        let tank = Rc::clone(tank);
        move |ctx: Ctx<'js>, action: Function<'js>, fuel: u32| {
            tank.fill(fuel);
            let result = action.call::<_, ()>(()).catch(&ctx);
            let ran_dry = tank.unlimit();
            // No script can catch the error of a limit, so it has to end here.
            match result {
                _ if ran_dry => Ok(Some("it ran into the limit on time".to_owned())),
                Ok(()) => Ok(None),
                Err(CaughtError::Exception(error)) if error.is_uncatchable_error() => Ok(error.message()),
                Err(error) => Err(error.throw(&ctx)),
            }
        }
    };
    let drain = {
        let tank = Rc::clone(tank);
        move |ctx: Ctx<'js>| {
            while !tank.ran_dry.get() && ctx.drain_jobs().is_err() {}
            !tank.ran_dry.get()
        }
    };
    host.set("manifest", Function::new(ctx.clone(), manifest)?)?;
    host.set("compile", Function::new(ctx.clone(), compile)?)?;
    let tank = Rc::clone(tank);
    host.set("running", Function::new(ctx.clone(), move |id: usize| tank.watch.lock().0 = Some(id))?)?;
    host.set("guard", Function::new(ctx.clone(), guard)?)?;
    host.set("drain", Function::new(ctx.clone(), drain)?)?;
    Ok(host)
}

#[expect(clippy::needless_pass_by_value, reason = "QuickJS calls this, and passes its arguments by value")]
fn compile_runtime(ctx: Ctx<'_>, path: String) -> rquickjs::Result<Function<'_>> {
    let text = runtime::text_of(&path).ok_or_else(|| Exception::throw_message(&ctx, &format!("no file {path}")))?;
    evaluate(&ctx, &format!("(function (module, require) {{ 'use strict'; {text}\n}})"), path)
}

fn evaluate<'js>(ctx: &Ctx<'js>, code: &str, filename: String) -> rquickjs::Result<Function<'js>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(filename);
    ctx.eval_with_options(code, options)
}

/// What the running code may still use.
#[derive(Default)]
struct Tank {
    limit: Cell<Option<(u32, Instant)>>,
    ran_dry: Cell<bool>,
    watch: Arc<Watch>,
}

impl Tank {
    fn fill(&self, fuel: u32) {
        let deadline = Instant::now() + (TIME_PER_FUEL * fuel).min(LONGEST);
        self.limit.set(Some((fuel, deadline)));
        self.watch.lock().1 = Some(deadline);
    }

    /// Tells whether the code must stop.
    fn burn(&self) -> bool {
        let Some((fuel, deadline)) = self.limit.get() else { return false };
        self.limit.set(Some((fuel.saturating_sub(FUEL_PER_POLL), deadline)));
        self.ran_dry.set(fuel == 0 || Instant::now() > deadline);
        self.ran_dry.get()
    }

    /// Tells whether the code was stopped.
    fn unlimit(&self) -> bool {
        self.limit.set(None);
        self.watch.lock().1 = None;
        self.ran_dry.take()
    }
}
