//! Writes a config the way a person would: a header for each section, a line for each camp or wall.

use toml::{Table, Value};

use crate::key::Key;

pub(crate) fn document(root: &Table) -> String {
    let mut sections = Vec::new();
    collect(&Key::default(), root, &mut sections);
    sections.join("\n")
}

fn collect(key: &Key, table: &Table, sections: &mut Vec<String>) {
    let plain = table.iter().filter(|(name, value)| !is_section(name, value));
    let lines: String = plain.map(|(name, value)| line(name, value)).collect();
    if !lines.is_empty() {
        sections.push(format!("[{key}]\n{lines}"));
    }
    for (name, value) in table {
        if let Some(inner) = value.as_table().filter(|_| is_section(name, value)) {
            collect(&key.child(name), inner, sections);
        }
    }
}

/// A `meta` stays on one line, where a key can have any name and a table can be empty.
fn is_section(name: &str, value: &Value) -> bool {
    value.is_table() && name != "meta"
}

fn line(name: &str, value: &Value) -> String {
    match value.as_array() {
        Some(items) if items.iter().any(|item| item.is_array() || item.is_table()) => {
            let items: String = items.iter().map(|item| format!("    {item},\n")).collect();
            format!("{name} = [\n{items}]\n")
        }
        _ => format!("{name} = {value}\n"),
    }
}
