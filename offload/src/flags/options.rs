//! The few driver options that need more than passing on.

pub enum Role {
    Pass,
    Archs { list: String, wanted: bool },
    Drop(&'static str),
    Refuse(&'static str),
}

const ADD_ARCHS: &str = "--offload-arch -offload-arch --cuda-gpu-arch --amdgpu-target";
const REMOVE_ARCHS: &str = "--no-offload-arch --no-cuda-gpu-arch";

/// Folders and programs of the machine that a command was pasted from.
const INSTALLATION: &str = "--cuda-path --rocm-path --hip-path --rocm-device-lib-path \
    --hip-device-lib-path --ptxas-path --sysroot --gcc-toolchain --gcc-install-dir -resource-dir";

const OUTPUT_MODES: &str = "-S -c --assemble --compile --output --genco --cuda-device-only \
    --offload-device-only --cuda-compile-host-device --offload-host-device";

/// Options whose value is the next word, beside those above and the `-X` family.
const SEPARATE: &str = "-o --output -x --language -mllvm -mmlir -D -U -I -F -L -l -B -T -u -z \
    -include -imacros -include-pch -isystem -isystem-after -iquote -idirafter -isysroot -iprefix \
    -iwithprefix -iwithprefixbefore -iwithsysroot -ivfsoverlay -cxx-isystem -stdlib++-isystem \
    --include --include-directory --define-macro --undefine-macro --config --prefix --param --std \
    -MF -MT -MQ -MJ -target -working-directory -serialize-diagnostics -dependency-file -dumpdir";

const PLUGINS: &str = "-fplugin -fpass-plugin --hipspv-pass-plugin -load --load -load-pass-plugin \
    --load-pass-plugin -plugin -add-plugin";

const PROGRAMS: &str = "--prefix -fuse-ld --ld-path -ccc-install-dir -ccc-gcc-name --driver-mode \
    --offload-arch-tool --amdgpu-arch-tool --nvptx-arch-tool -fthinlto-distributor";

const CONFIGURATION: &str = "--config --config-system-dir --config-user-dir -multi-lib-config";

pub fn among(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

pub fn takes_value(flag: &str) -> bool {
    let passes_through = flag.starts_with("-X") && flag.len() > 2 && !flag.contains('=');
    passes_through
        || flag.starts_with("-Xopenmp-target=")
        || [SEPARATE, ADD_ARCHS, REMOVE_ARCHS, INSTALLATION]
            .iter()
            .any(|list| among(list, flag))
}

pub fn role(flag: &str, value: Option<&str>) -> Role {
    let (name, joined) = flag.split_once('=').unwrap_or((flag, ""));
    let argument = value.unwrap_or(joined);
    let forwarded = if name.starts_with("-X") || name == "-mllvm" {
        argument
    } else {
        flag
    };
    let forwarded_name = forwarded.split('=').next().unwrap_or_default();

    if among(ADD_ARCHS, name) || among(REMOVE_ARCHS, name) {
        let wanted = among(ADD_ARCHS, name);
        Role::Archs {
            list: argument.into(),
            wanted,
        }
    } else if among(OUTPUT_MODES, name) || is_output(flag) {
        Role::Drop("listings are already device-only -S builds, and bundles -c builds")
    } else if name == "--language" || flag.starts_with("-x") {
        Role::Drop("the language is chosen apart from the flags")
    } else if is_source(flag) {
        Role::Drop("the source is given apart from the flags")
    } else if among(INSTALLATION, name) || flag == "--driver-mode=g++" {
        Role::Drop("the toolchain brings its own")
    } else if reads_arguments(flag)
        || reads_arguments(forwarded)
        || value.is_some_and(reads_arguments)
    {
        Role::Refuse("an @ reads more flags from a file, so paste those flags instead")
    } else if among(CONFIGURATION, name) {
        Role::Refuse("it reads more flags from a file, so paste those flags instead")
    } else if among(PLUGINS, forwarded_name) {
        Role::Refuse("the sandbox holds no plugins to load")
    } else if among(PROGRAMS, name) || flag.starts_with("-B") {
        Role::Refuse("only the toolchain's own programs run in the sandbox")
    } else if among("--cuda-host-only --offload-host-only", flag) {
        Role::Refuse("it turns off the device code, which is what the listings show")
    } else if among("-o0 -o1 -o2 -o3 -os -oz -ofast", flag) {
        Role::Refuse("it names an output file, and an optimisation level takes a capital -O")
    } else if flag == "--" || flag == "-" {
        Role::Refuse("the only input is the source")
    } else {
        Role::Pass
    }
}

/// `-o` or `-ok.ptx`, but not `-object-file-name=k.o`.
fn is_output(flag: &str) -> bool {
    flag.strip_prefix("-o").is_some_and(|file| {
        matches!(file, "" | "-") || (file.contains(['.', '/']) && !file.contains('='))
    })
}

fn is_source(word: &str) -> bool {
    let extension = word.rsplit_once('.').map(|(_, e)| e.to_ascii_lowercase());
    !word.starts_with(['-', '@'])
        && extension.is_some_and(|extension| among("cu hip c cc cpp cxx c++", &extension))
}

/// The driver splits `-D@name` in two, and the front end then reads the file `name`.
fn reads_arguments(word: &str) -> bool {
    ["@", "-D@", "-U@", "-I@"]
        .iter()
        .any(|start| word.starts_with(start))
}

/// How many words of a pasted command name its compiler, as in `$ ccache /usr/bin/clang++-21`.
pub fn program_length(words: &[String]) -> usize {
    let is_compiler = |word: &String| {
        let file = word
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let name = file.trim_end_matches(".exe");
        let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        among(
            "clang clang++ amdclang amdclang++ nvcc hipcc c++ cc",
            unversioned,
        )
    };
    let mut leading = words.iter().take_while(|word| !word.starts_with('-'));
    leading.position(is_compiler).map_or(0, |at| at + 1)
}
