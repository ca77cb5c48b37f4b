//! The driver's jobs as a graph: each job points at those whose output it reads.

use crate::report::DriverJob;
use crate::target::Feature;

/// `commands` are as `-###` lists them; `show` spells one for a shell.
pub fn graph(commands: &[Vec<String>], show: impl Fn(&[String]) -> String) -> Vec<DriverJob> {
    let outputs: Vec<_> = commands.iter().map(|command| outputs(command)).collect();
    let job = |(index, command): (usize, &Vec<String>)| {
        let named: Vec<_> = command
            .iter()
            .flat_map(|word| word.split(['=', ',']))
            .collect();
        // A file may be written twice, as by objcopy; its reader gets the later one.
        let writer = |name: &&str| {
            outputs[..index]
                .iter()
                .rposition(|files| files.contains(name))
        };
        let mut inputs: Vec<_> = named
            .iter()
            .filter(|&&name| name != "-")
            .filter_map(writer)
            .collect();
        inputs.sort_unstable();
        inputs.dedup();
        DriverJob {
            name: name(command).to_owned(),
            arch: target_id(command),
            command: show(command),
            inputs,
        }
    };
    commands.iter().enumerate().map(job).collect()
}

fn is_compiler(command: &[String]) -> bool {
    command.get(1).is_some_and(|word| word.starts_with("-cc1"))
}

fn is_device(command: &[String]) -> bool {
    value(command, &["-triple"], &[]).any(|triple| {
        ["nvptx", "amdgcn", "spirv"]
            .iter()
            .any(|gpu| triple.starts_with(gpu))
    })
}

fn target_id(command: &[String]) -> Option<String> {
    let is_host = is_compiler(command) && !is_device(command);
    let processor = value(
        command,
        &["-target-cpu", "--gpu-name", "-arch"],
        &["-plugin-opt=mcpu=", "-arch="],
    )
    .next()
    .filter(|_| !is_host)?;
    let set: Vec<_> = value(command, &["-target-feature"], &["-plugin-opt=-mattr="])
        .flat_map(|list| list.split(','))
        .collect();
    let feature = |name: &str| {
        let sign = set
            .iter()
            .rev()
            .find_map(|setting| setting.strip_suffix(name))?;
        Some(format!(":{name}{sign}"))
    };
    Some(
        Feature::ALL
            .map(Feature::name)
            .into_iter()
            .filter_map(feature)
            .fold(processor.to_owned(), |id, feature| id + &feature),
    )
}

fn name(command: &[String]) -> &str {
    let program = command
        .first()
        .and_then(|path| path.rsplit('/').next())
        .unwrap_or_default();
    match program {
        _ if command.get(1).is_some_and(|word| word == "-cc1as") => "assembler",
        _ if is_compiler(command) && is_device(command) => "device compile",
        _ if is_compiler(command) => "host compile",
        "lld" | "ld.lld" => "linker",
        "clang-offload-bundler" => "bundler",
        "clang-offload-packager" | "llvm-offload-binary" => "packager",
        "clang-linker-wrapper" => "linker wrapper",
        other => other,
    }
}

fn outputs(command: &[String]) -> Vec<&str> {
    let apart = &["-o", "--output-file", "--create", "--gen_c_file_name"];
    value(command, apart, &["-output="]).collect()
}

/// The values of options that take theirs `apart`, or `joined` to them.
fn value<'a>(
    command: &'a [String],
    apart: &'static [&str],
    joined: &'static [&str],
) -> impl Iterator<Item = &'a str> {
    command.iter().enumerate().filter_map(move |(at, word)| {
        let next = command
            .get(at + 1)
            .filter(|_| apart.contains(&word.as_str()));
        next.map(String::as_str)
            .or_else(|| joined.iter().find_map(|option| word.strip_prefix(option)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(text: &str) -> Vec<Vec<String>> {
        text.lines()
            .map(|line| line.split_whitespace().map(String::from).collect())
            .collect()
    }

    #[test]
    fn a_file_is_matched_whole_wherever_an_option_names_it() {
        let jobs = graph(
            &commands(
                "/b/clang -cc1 -triple nvptx64-nvidia-cuda -aux-target-cpu x86-64 -target-cpu sm_80 -o k.s k.cu
                 /b/ptxas --gpu-name sm_80 --output-file k.o k.s
                 /b/fatbinary --create k.o.fatbin --image=profile=sm_80,file=k.o
                 /b/clang -cc1 -triple x86_64-linux-gnu -target-cpu x86-64 -fcuda-include-gpubinary k.o.fatbin -o a.o k.cu",
            ),
            |command| command.join(" "),
        );
        let outline: Vec<_> = jobs
            .iter()
            .map(|job| {
                (
                    job.name.as_str(),
                    job.arch.as_deref(),
                    job.inputs.as_slice(),
                )
            })
            .collect();
        let sm_80 = Some("sm_80");
        assert_eq!(
            outline,
            [
                ("device compile", sm_80, &[][..]),
                ("ptxas", sm_80, &[0]),
                ("fatbinary", None, &[1]),
                ("host compile", None, &[2])
            ]
        );
    }

    #[test]
    fn a_job_only_ever_reads_earlier_ones() {
        let words = [
            "-o",
            "-output=a",
            "a",
            "b",
            "x=b,a",
            "-cc1",
            "-triple",
            "--create",
            "-",
            "\n",
            "\n",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let text: Vec<_> = (0..random.usize(..30))
                .map(|_| words[random.usize(..words.len())])
                .collect();
            for (index, job) in graph(&commands(&text.join(" ")), |_| String::new())
                .iter()
                .enumerate()
            {
                assert!(job.inputs.iter().all(|&input| input < index), "{text:?}");
            }
        }
    }
}
