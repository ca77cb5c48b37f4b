//! The forms that `nvidia-smi` prints, in lower case: its table, `-q`, `-L` and CSV. A typed list
//! of devices reads as CSV.

/// The branch in `Driver Version: 550.54.15`, `driver 550` or a CSV field `550.54.15`.
pub(super) fn driver(text: &str) -> Option<u32> {
    let labelled = text.match_indices("driver").find_map(|(at, label)| {
        let rest = text[at + label.len()..].trim_start_matches(' ');
        let rest = rest.trim_prefix("version");
        branch(rest.trim_start_matches([' ', '\t', ':', 'r']))
    });
    labelled.or_else(|| {
        text.split([',', '\n'])
            .map(str::trim)
            .find_map(version_field)
    })
}

fn branch(version: &str) -> Option<u32> {
    let digits = version.split(|c: char| !c.is_ascii_digit()).next()?;
    digits
        .parse()
        .ok()
        .filter(|branch| (300..2000).contains(branch))
}

fn version_field(field: &str) -> Option<u32> {
    let is_version = field.contains('.') && field.chars().all(|c| c.is_ascii_digit() || c == '.');
    branch(field).filter(|_| is_version)
}

/// One name for each GPU, with its architecture in front where the text states that.
pub(super) fn gpu_names(text: &str) -> Vec<String> {
    let forms: [fn(&str) -> Option<&str>; 3] = [table_row, query_row, list_row];
    for form in forms {
        let names: Vec<_> = text
            .lines()
            .map(str::trim)
            .filter_map(form)
            .map(str::to_owned)
            .collect();
        if !names.is_empty() {
            return names;
        }
    }
    csv_names(text)
}

/// `|   0  NVIDIA A100-SXM4-80GB    On  | ...`
fn table_row(line: &str) -> Option<&str> {
    let cell = line.strip_prefix('|')?.split('|').next()?.trim();
    let (index, rest) = cell.split_once(' ')?;
    let (name, mode) = rest.rsplit_once(' ')?;
    let is_gpu =
        index.parse::<u32>().is_ok() && ["on", "off", "n/a", "wddm", "tcc", "mcdm"].contains(&mode);
    // The table of processes starts its rows with the GPU's index too, but has one cell.
    (is_gpu && line.matches('|').count() > 2).then(|| name.trim())
}

/// `Product Name : NVIDIA L40S`
fn query_row(line: &str) -> Option<&str> {
    Some(
        line.strip_prefix("product name")?
            .trim_start()
            .strip_prefix(':')?
            .trim(),
    )
}

/// `GPU 0: Tesla T4 (UUID: GPU-...)`
fn list_row(line: &str) -> Option<&str> {
    let (index, rest) = line.strip_prefix("gpu ")?.split_once(": ")?;
    index.parse::<u32>().ok().and(rest.split(" (uuid").next())
}

fn csv_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut name_column = None;
    for line in text.lines() {
        let fields: Vec<_> = line.split([',', ';']).map(str::trim).collect();
        if fields
            .iter()
            .any(|field| ["name", "compute_cap"].contains(field))
        {
            name_column = fields.iter().position(|field| *field == "name");
            continue;
        }
        let name = name_column.and_then(|column| fields.get(column));
        let stated = fields.iter().filter_map(|field| compute_capability(field));
        let stated: Vec<_> = stated
            .map(|arch| format!("{arch} {}", name.unwrap_or(&fields[0])))
            .collect();
        match name {
            _ if !stated.is_empty() => names.extend(stated),
            Some(name) if !name.is_empty() => names.push((*name).to_owned()),
            _ => names.extend(
                fields
                    .into_iter()
                    .filter(|field| names_a_gpu(field))
                    .map(str::to_owned),
            ),
        }
    }
    names
}

fn names_a_gpu(field: &str) -> bool {
    !field.is_empty() && !field.starts_with("driver") && version_field(field).is_none()
}

/// `8.9` is sm_89.
fn compute_capability(field: &str) -> Option<String> {
    let (major, minor) = field.split_once('.')?;
    let major = major
        .parse::<u8>()
        .ok()
        .filter(|major| (1..100).contains(major))?;
    matches!(minor.as_bytes(), [b'0'..=b'9']).then(|| format!("sm_{major}{minor}"))
}
