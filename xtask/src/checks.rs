//! What CI runs.

use anyhow::Result;

use crate::shell::{cargo, run};
use crate::{editors, hosts, licences, llm, node, spark, tools};

pub fn lint() -> Result<()> {
    tools::libtorch()?;
    node::packages(".")?;
    run(&mut node::npm("exec -- eslint --max-warnings 0"))?;
    run(&mut node::npm("exec -- tsc --project daemon/formats/src/writers/report"))?;
    hosts::lint()?;
    editors::lint()?;
    llm::lint()?;
    licences::lint()?;
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --locked --workspace --all-targets -- --deny warnings"))
}

pub fn test() -> Result<()> {
    tools::libtorch()?;
    node::browser()?;
    hosts::build()?;
    run(&mut cargo("test --locked --workspace --no-fail-fast"))?;
    llm::test()?;
    spark::test()?;
    editors::test()
}
