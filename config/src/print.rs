//! Writes a config the way a person would: a header for each section, a line for each camp or wall.

use toml::{Table, Value};

use crate::key::Key;

pub(crate) fn document(root: &Table) -> String {
    let mut sections = Vec::new();
    collect(&Key::default(), root, &mut sections);
    sections.join("\n")
}

fn collect(key: &Key, table: &Table, sections: &mut Vec<String>) {
    let plain = table.iter().filter(|(_, value)| !value.is_table());
    let lines: String = plain.map(|(name, value)| line(name, value)).collect();
    if !lines.is_empty() {
        sections.push(format!("[{key}]\n{lines}"));
    }
    for (name, value) in table {
        if let Value::Table(inner) = value {
            collect(&key.child(name), inner, sections);
        }
    }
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
