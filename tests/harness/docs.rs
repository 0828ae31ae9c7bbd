//! Compiles each `ts` block of a page. One that starts `// file: NAME` can be imported by later ones.

use crate::case::Case;
use crate::{Result, said};
use std::path::Path;

pub fn check(page: &Path) -> Result {
    let (text, folder) = (std::fs::read_to_string(page)?, tempfile::tempdir()?);
    for (start, _) in text.match_indices("```ts\n") {
        let source = text[start + "```ts\n".len()..].split("```").next().unwrap_or_default();
        let name = source.lines().next().and_then(|line| line.strip_prefix("// file: ")).unwrap_or("example.shade.ts");
        let path = folder.path().join(name.trim());
        std::fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        std::fs::write(&path, source)?;
        let case = Case::parse(source)?;
        let compiled = case.frontend().compile_file(&path);
        let (diagnostics, sources) = said(&compiled);
        let checked = case.check_marks(diagnostics, sources).and_then(|()| match &compiled {
            Ok(shader) if case.runs() => crate::judge(&case, shader).and_then(|()| crate::run(&case, shader)),
            Ok(shader) if !case.calls.is_empty() => crate::kernels::run(&case, &path, shader, crate::EVERY_WAY),
            _ => Ok(()),
        });
        checked.map_err(|error| format!("the block at line {}: {error}", text[..start].lines().count() + 1))?;
    }
    for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        if !link.contains([':', ' ', '\n'])
            && !link.is_empty()
            && link.contains(['.', '/'])
            && !page.with_file_name(link).exists()
        {
            return Err(format!("the link to {link} leads nowhere").into());
        }
    }
    Ok(())
}
