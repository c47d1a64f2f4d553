//! What a process has used, from Linux's `/proc`.

use std::fs;

use anyhow::{Context, Result};

/// `/proc` counts CPU time in this unit whatever the kernel's own tick.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(Clone, Copy)]
pub(crate) struct Process(pub(crate) u32);

impl Process {
    pub(crate) fn this() -> Self {
        Self(std::process::id())
    }

    /// User and system seconds, with those of the children that have ended.
    pub(crate) fn cpu(self) -> Result<f64> {
        Ok(self.stat()?.ticks / TICKS_PER_SECOND)
    }

    /// The same, and with the children that still run.
    pub(crate) fn family_cpu(self) -> Result<f64> {
        let id = |entry: fs::DirEntry| entry.file_name().to_str()?.parse().ok();
        let all = fs::read_dir("/proc")?.flatten().filter_map(id);
        let children = all.flat_map(|id| Self(id).stat()).filter(|stat| stat.parent == self.0);
        Ok(children.map(|stat| stat.ticks).sum::<f64>() / TICKS_PER_SECOND + self.cpu()?)
    }

    /// Resident megabytes now.
    pub(crate) fn memory(self) -> Result<f64> {
        megabytes(&self.read("status")?, "VmRSS")
    }

    /// The most resident megabytes so far.
    pub(crate) fn peak_memory(self) -> Result<f64> {
        megabytes(&self.read("status")?, "VmHWM")
    }

    fn stat(self) -> Result<Stat> {
        let text = self.read("stat")?;
        // The name before these fields may itself hold spaces and brackets.
        let fields: Vec<_> = text.rsplit(") ").next().unwrap_or_default().split(' ').collect();
        let times = fields.get(11..15).context("a process's stat is cut short")?;
        let ticks = times.iter().map(|time| time.parse::<f64>()).sum::<Result<_, _>>()?;
        Ok(Stat { parent: fields[1].parse()?, ticks })
    }

    fn read(self, file: &str) -> Result<String> {
        read(&format!("/proc/{}/{file}", self.0))
    }
}

struct Stat {
    parent: u32,
    ticks: f64,
}

/// One line on the hardware, and on how busy it already is.
pub(crate) fn machine() -> Result<String> {
    let (processors, load) = (read("/proc/cpuinfo")?, read("/proc/loadavg")?);
    Ok(format!(
        "{} cores of {}, {:.0} GB, load average {}",
        std::thread::available_parallelism()?,
        field(&processors, "model name").unwrap_or(std::env::consts::ARCH),
        megabytes(&read("/proc/meminfo")?, "MemTotal")? / 1e3,
        load.split(' ').next().unwrap_or_default(),
    ))
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {path}"))
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn megabytes(text: &str, name: &str) -> Result<f64> {
    let value = field(text, name).with_context(|| format!("/proc gives no {name}"))?;
    Ok(value.trim_end_matches(" kB").parse::<f64>()? * 1024.0 / 1e6)
}
