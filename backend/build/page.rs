//! Builds the page and writes `assets.rs`, the table of its files.

mod prerequisites;

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::{Build, nested};

const WASM: &str = "wasm32-unknown-unknown";

/// Names a `rustc` that has the wasm32 library, for machines whose own Rust lacks it.
const WASM_RUSTC: &str = "OFFLOAD_EXPLORER_WASM_RUSTC";

/// Erased views are smaller and quicker to build; splitting the wasm needs its relocations.
const WASM_FLAGS: &str = "--cfg=erase_components -Clink-arg=--emit-relocs";

/// What `npm ci` reads in `app/editor`.
const NPM_FILES: [&str; 3] = ["package.json", "package-lock.json", ".npmrc"];

pub fn embed(build: &Build) -> Result<()> {
    prerequisites::check()?;
    build.watch(&["app/src", "app/Cargo.toml", "app/editor/src"]);
    // The backend embeds these folders, and cargo would not see a file that is added.
    build.watch(&["backend/bridge", "backend/catalogue"]);
    build.watch(&["reader/src", "reader/Cargo.toml"]);
    build.watch(&["offload/src", "offload/Cargo.toml", "public", "style"]);
    println!("cargo::rerun-if-env-changed={WASM_RUSTC}");

    let site = build.out.join("site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    fs::create_dir(&site)?;
    bundle_editor_and_style(build, &site)?;
    let profile = if build.release { "page" } else { "page-dev" };
    let app = nested::Cargo::new(build, "offload-explorer-app", profile)
        .with_package("offload-explorer-reader")
        .rustc(env::var_os(WASM_RUSTC))
        .rustflags(WASM_FLAGS)
        .output(WASM, "app.wasm")?;
    for wasm in [
        app.with_file_name("reader.wasm"),
        split(build, &app, &site)?,
    ] {
        Bindgen::new()
            .input_path(wasm)
            .web(true)?
            .typescript(false)
            .omit_default_module_path(false)
            .demangle(false)
            .keep_lld_exports(true)
            .generate(&site)?;
    }
    for entry in fs::read_dir(&site)? {
        let file = entry?.path();
        if file.extension().is_some_and(|it| it == "wasm") {
            fs::write(&file, without_custom_sections(&fs::read(&file)?)?)?;
        }
    }
    for entry in fs::read_dir(build.workspace.join("public"))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), site.join(entry.file_name()))?;
        }
    }
    write_table(build, &site)
}

/// Moves the views that load on first use into files of their own, and returns the rest.
fn split(build: &Build, app: &Path, site: &Path) -> Result<PathBuf> {
    let (wasm, rest) = (fs::read(app)?, build.out.join("app.wasm"));
    let mut options = wasm_split_cli_support::Options::new(&wasm);
    (options.output_dir, options.main_out_path) = (site, &rest);
    (options.main_module, options.link_name) = ("./app.js", "./parts.js");
    wasm_split_cli_support::transform(options).map_err(|cause| anyhow!("{cause:#}"))?;
    Ok(rest)
}

/// Splitting needed the names and relocations; a browser does not.
fn without_custom_sections(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = wasm_encoder::Module::new();
    for payload in wasmparser::Parser::new(0).parse_all(wasm) {
        if let Some((id @ 1.., range)) = payload?.as_section() {
            let data = &wasm[range.start as usize..range.end as usize];
            module.section(&wasm_encoder::RawSection { id, data });
        }
    }
    Ok(module.finish())
}

/// Writes `editor.js` and `style.css`. Nothing is installed in the source tree.
fn bundle_editor_and_style(build: &Build, site: &Path) -> Result<()> {
    let editor = build.workspace.join("app/editor");
    let packages = build.out.join("npm");
    install_packages(build, &editor, &packages)?;

    // Imports resolve from a source's own folder, so the sources move next to the packages.
    let sources = packages.join("src");
    if sources.exists() {
        fs::remove_dir_all(&sources)?;
    }
    fs::create_dir(&sources)?;
    for entry in fs::read_dir(editor.join("src"))? {
        let entry = entry?;
        fs::copy(entry.path(), sources.join(entry.file_name()))?;
    }
    for (input, output) in [
        (sources.join("editor.ts"), "editor.js"),
        (build.workspace.join("style/main.css"), "style.css"),
    ] {
        run_node_tool(
            Command::new(packages.join("node_modules/.bin/esbuild"))
                .arg(input)
                .args([
                    "--bundle",
                    "--minify",
                    "--format=esm",
                    "--log-level=warning",
                ])
                .arg(format!("--outfile={}", site.join(output).display())),
        )?;
    }
    Ok(())
}

/// Runs `npm ci` in `packages`, unless it last succeeded there with the same files.
fn install_packages(build: &Build, editor: &Path, packages: &Path) -> Result<()> {
    fs::create_dir_all(packages)?;
    let mut wanted = Vec::new();
    for name in NPM_FILES {
        build.watch(&[&format!("app/editor/{name}")]);
        let bytes = fs::read(editor.join(name))?;
        fs::write(packages.join(name), &bytes)?;
        wanted.extend(bytes);
    }
    // `npm ci` starts by removing this folder.
    let stamp = packages.join("node_modules/.installed");
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    run_node_tool(
        Command::new("npm")
            .args(["ci", "--ignore-scripts", "--omit=dev"])
            .args(["--prefer-offline", "--no-audit", "--no-fund"])
            .current_dir(packages),
    )?;
    Ok(fs::write(stamp, wanted)?)
}

fn run_node_tool(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("{name} could not be run"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed:\n{stderr}");
    Ok(())
}

fn write_table(build: &Build, site: &Path) -> Result<()> {
    let mut files = fs::read_dir(site)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    files.sort();
    let mut table = String::from("&[\n");
    for file in files {
        let bytes = fs::read(&file)?;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let etag = format!("W/\"{:x}\"", hasher.finish());

        let (gzip_level, brotli_level) = if build.release { (9, 11) } else { (1, 0) };
        let (gzip, brotli) = (
            site.join(format!("{name}.gz")),
            site.join(format!("{name}.br")),
        );
        let mut encoder = flate2::write::GzEncoder::new(
            fs::File::create(&gzip)?,
            flate2::Compression::new(gzip_level),
        );
        encoder.write_all(&bytes)?;
        encoder.finish()?;
        let mut encoder = brotli::CompressorWriter::new(Vec::new(), 1 << 16, brotli_level, 22);
        encoder.write_all(&bytes)?;
        fs::write(&brotli, encoder.into_inner())?;
        writeln!(
            table,
            "Asset {{ name: {name:?}, etag: {etag:?}, plain: include_bytes!({file:?}), \
             gzip: include_bytes!({gzip:?}), brotli: include_bytes!({brotli:?}) }},"
        )?;
    }
    Ok(fs::write(build.out.join("assets.rs"), table + "]")?)
}
