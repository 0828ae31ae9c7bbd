//! Lays out the value of `console.table`.

use super::Value;
use indexmap::IndexSet;

/// The column for rows that have no parts.
const WHOLE: &str = "(value)";

/// The parts of `value`, each with its label, if it has some.
fn parts(value: &Value) -> Option<Vec<(String, &Value)>> {
    let parts: Vec<_> = match value {
        Value::Vector(components) => "xyzw".chars().map(String::from).zip(components).collect(),
        Value::List(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object { fields, .. } => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        _ => return None,
    };
    (!parts.is_empty()).then_some(parts)
}

/// A row for each part of `value`, and a column for each part of those. Each line comes after a line break.
pub fn of(value: &Value) -> Option<String> {
    let (mut columns, mut rows) = (IndexSet::from(["(index)".to_owned()]), Vec::new());
    for (label, row) in parts(value)? {
        let mut cells = vec![label];
        for (name, cell) in parts(row).unwrap_or_else(|| vec![(WHOLE.to_owned(), row)]) {
            let (column, _) = columns.insert_full(name);
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = cell.nested();
        }
        rows.push(cells);
    }
    rows.insert(0, columns.into_iter().collect());
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        format!("\n{}", cells.trim_end())
    };
    Some(rows.iter().map(line).collect())
}
