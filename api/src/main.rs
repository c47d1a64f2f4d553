//! Kharman's one binary: the HTTP server, and the commands around it.

mod cli;
mod http;
mod logging;
mod node;
mod text;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
