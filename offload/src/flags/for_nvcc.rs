//! A flag line that goes to nvcc itself.

use super::options::{self, Role, among};

const ARCHS: &str = "-arch --gpu-architecture -code --gpu-code -gencode --generate-code";
const PHASES: &str = "-ptx --ptx -cubin --cubin -fatbin --fatbin -link --link";
const OUTPUTS: &str = "--output-file -odir --output-directory";
const INSTALLATION: &str = "-ccbin --compiler-bindir -ldir --libdevice-directory";
const OPTION_FILES: &str = "-optf --options-file";
/// Their values may look like flags of nvcc's own.
const FORWARDING: &str = "--compiler-options --ptxas-options --linker-options --nvlink-options";

pub fn takes_value(flag: &str) -> bool {
    let lists = [
        ARCHS,
        OUTPUTS,
        INSTALLATION,
        OPTION_FILES,
        FORWARDING,
        "--x",
    ];
    options::takes_value(flag) || lists.iter().any(|list| among(list, flag))
}

pub fn role(flag: &str, value: Option<&str>) -> Role {
    let (name, joined) = flag.split_once('=').unwrap_or((flag, ""));
    let argument = value.unwrap_or(joined);
    if among(ARCHS, name) {
        let named = super::nvcc::architectures(argument);
        return Role::Archs {
            list: named.unwrap_or_else(|| argument.into()),
            wanted: true,
        };
    }
    if among(PHASES, name) || among(OUTPUTS, name) {
        Role::Drop("listings are already -ptx builds, and bundles -c builds")
    } else if name == "--x" {
        Role::Drop("the language is chosen apart from the flags")
    } else if among(INSTALLATION, name) {
        Role::Drop("the toolchain brings its own")
    } else if among(OPTION_FILES, name) {
        Role::Refuse("it reads more flags from a file, so paste those flags instead")
    } else if among("-run --run", name) {
        Role::Refuse("programs are compiled here, and not run")
    } else {
        match options::role(flag, value) {
            Role::Pass if reaches_the_shell(flag, value) => Role::Refuse(
                "nvcc hands it to a shell, which would read its punctuation as commands",
            ),
            role => role,
        }
    }
}

/// People run the shown command outside any sandbox, and there a flag should be no more than a flag.
fn reaches_the_shell(flag: &str, value: Option<&str>) -> bool {
    // nvcc puts a definition between double quotes, and escapes those in it.
    let is_definition = flag.starts_with("-D") || flag.starts_with("--define-macro");
    let special = match is_definition {
        true => "$`\\\n",
        false => "$`\\\n;&|<>()'\"",
    };
    let mut characters = flag.chars().chain(value.unwrap_or_default().chars());
    characters.any(|c| special.contains(c))
}

/// nvcc's spelling of the flag of clang's that it refused in `stderr`. It names only the first.
pub fn hint(stderr: &str) -> Option<String> {
    let (_, rest) = stderr.split_once(" : Unknown option '")?;
    let (flag, _) = rest.split_once('\'')?;
    let spelling = match flag {
        "-ffast-math" => "--use_fast_math",
        "-fgpu-flush-denormals-to-zero" | "-fcuda-flush-denormals-to-zero" => "-ftz=true",
        "-fno-gpu-flush-denormals-to-zero" | "-fno-cuda-flush-denormals-to-zero" => "-ftz=false",
        "-ffp-contract=off" => "-fmad=false",
        "-ffp-contract=fast" => "-fmad=true",
        "-fgpu-rdc" => "-rdc=true",
        "-Xcuda-ptxas" => "-Xptxas",
        "-Xarch_host" => "-Xcompiler",
        _ if flag.starts_with("-fdenormal-fp-math") => {
            return Some(format!(
                "`{flag}` is clang's. nvcc has only `-ftz=true`, which is for f32."
            ));
        }
        _ => return None,
    };
    Some(format!(
        "`{flag}` is clang's. With nvcc, write `{spelling}`."
    ))
}

#[cfg(test)]
mod tests {
    use super::super::{FlagError, Flags, parse_for};
    use crate::toolchain::Compiler;

    fn parse(line: &str) -> Result<Flags, FlagError> {
        parse_for(Compiler::Nvcc, line)
    }

    #[test]
    fn a_pasted_command_keeps_its_flags_and_names_its_columns() {
        let flags = parse(
            r#"nvcc -ccbin g++-12 -O3 --use_fast_math -Xptxas -v --ptxas-options -c -arch sm_80 \
               -gencode arch=compute_90a,code=\"sm_90a,compute_90a\" '-DF(x)=(x<1)' -ptx k.cu -o k.ptx"#,
        )
        .unwrap();
        assert_eq!(
            flags.args.join(" "),
            "-O3 --use_fast_math -Xptxas -v --ptxas-options -c -DF(x)=(x<1)"
        );
        assert_eq!(flags.archs, ["sm_80", "sm_90a"]);
    }

    #[test]
    fn what_a_shell_would_take_for_commands_is_refused() {
        for line in [
            "-Xcompiler '-Wall; true'",
            "'-Xptxas=-v|true'",
            "'-DA=$(true)'",
            "-D 'A=`true`'",
            "-Xcompiler '\"'",
            "-optf more.txt",
            "-arch=native",
        ] {
            let refused = matches!(parse(line), Err(FlagError::Refused { .. }));
            assert!(refused, "{line}");
        }
    }
}
