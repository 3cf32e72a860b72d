//! PySpark and Java, for the test of examples/spark.

use anyhow::Result;

use crate::shell::{cargo, command, printed, root, run};
use crate::tools::{conda, install_once, path_with, pip};

const PYSPARK: &str = "4.3.0";
const OLDEST_JAVA: u32 = 17;

pub fn test() -> Result<()> {
    let mut test = cargo("test --locked --workspace --test cli -- --ignored spark::");
    if !has_java() {
        let folder = root().join(".tools/java");
        conda(&folder, &format!("openjdk={OLDEST_JAVA}"))?;
        if !folder.exists() {
            eprintln!(
                "note: the Spark test is left out, since there is neither Java {OLDEST_JAVA} nor micromamba"
            );
            return Ok(());
        }
        test.env("PATH", path_with(&folder.join("bin"))).env_remove("JAVA_HOME");
    }
    let folder =
        install_once(&format!("pyspark-{PYSPARK}"), |draft| pip(draft, &format!("pyspark=={PYSPARK}")))?;
    run(test.env("PYTHONPATH", &folder).env("SPARK_HOME", folder.join("pyspark")))
}

/// It prints, for example, `openjdk 17.0.15 2025-04-15`.
fn has_java() -> bool {
    let said = printed(&mut command("java", "--version")).unwrap_or_default();
    said.split([' ', '.']).nth(1).and_then(|major| major.parse::<u32>().ok()) >= Some(OLDEST_JAVA)
}
