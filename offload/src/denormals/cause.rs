//! Which of the user's flags decide the mode. The driver is asked, with and without each.

use crate::report::Cause;

/// More than this many are judged together with the other flags.
const MOST_SUSPECTS: usize = 8;

/// The options of a `-cc1` command that state a denormal mode.
pub fn options(command: &[String]) -> Vec<String> {
    let states_mode = |word: &&String| word.starts_with("-fdenormal-fp-math");
    command.iter().filter(states_mode).cloned().collect()
}

/// A search for the fewest of the user's flags that give the front end the same options.
pub struct Inquiry<'a> {
    /// Each flag with its value, and the trial that leaves it out.
    flags: Vec<(&'a [String], usize)>,
    /// By trial. The first leaves out all flags that are not worth one of their own.
    is_needed: Vec<bool>,
    next_trial: usize,
}

impl<'a> Inquiry<'a> {
    pub fn new(args: &'a [String]) -> Self {
        let (mut flags, mut trials, mut rest) = (Vec::new(), 1, args);
        while let Some(first) = rest.first() {
            let forwards = first.starts_with("-X") && !first.contains('=');
            let (flag, after) = rest.split_at(rest.len().min(1 + usize::from(forwards)));
            let is_apart = trials <= MOST_SUSPECTS && flag.iter().any(|word| is_suspect(word));
            flags.push((flag, if is_apart { trials } else { 0 }));
            trials += usize::from(is_apart);
            rest = after;
        }
        Self {
            next_trial: usize::from(flags.iter().all(|&(_, trial)| trial != 0)),
            is_needed: vec![true; trials],
            flags,
        }
    }

    /// The flags to ask the driver about next, or `None` when the search is over.
    pub fn question(&self) -> Option<Vec<String>> {
        let kept = |trial: usize| trial != self.next_trial && self.is_needed[trial];
        (self.next_trial < self.is_needed.len()).then(|| {
            let flags = self.flags.iter().filter(|&&(_, trial)| kept(trial));
            flags.flat_map(|(flag, _)| flag.iter().cloned()).collect()
        })
    }

    /// Whether the last question's flags gave the same options as all of them.
    pub fn answer(&mut self, is_same: bool) {
        self.is_needed[self.next_trial] = !is_same;
        self.next_trial += 1;
    }

    pub fn verdict(self, options: Vec<String>, default_options: Vec<String>) -> Cause {
        let spelled = |wanted: &dyn Fn(usize) -> bool| -> Vec<String> {
            let flags = self.flags.iter().filter(|&&(_, trial)| wanted(trial));
            flags.map(|(flag, _)| flag.join(" ")).collect()
        };
        let deciding_flags = spelled(&|trial| self.is_needed[trial]);
        let mut idle_flags = spelled(&|trial| trial != 0 && !self.is_needed[trial]);
        idle_flags.retain(|flag| !deciding_flags.contains(flag));
        Cause {
            options,
            default_options,
            deciding_flags,
            idle_flags,
        }
    }
}

/// Flags that set the mode, and those that people believe to.
fn is_suspect(word: &str) -> bool {
    let parts = ["denormal", "fast-math", "unsafe-math", "fp-model", "-Ofast"];
    ["-f", "-O", "-X"].iter().any(|it| word.starts_with(it))
        && parts.iter().any(|part| word.contains(part))
}
