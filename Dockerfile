FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock README.md ./
COPY .cargo .cargo
COPY domain domain
COPY infra infra
COPY api api
# The manifests name test and bench targets in here.
COPY tests tests
# Only downloads are cached. Cargo judges sources by their file times, so a cached target folder could
# hand back a binary of other sources. The mount is locked because Cargo's own lock lies outside it.
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    cargo build --release --locked --package kharman --bin kharman \
    && install -D target/release/kharman /out/kharman \
    && rm -rf target

FROM debian:bookworm-slim
# curl is for the health check. Debian drops superseded versions, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin kharman \
    && install -d -o kharman -g kharman -m 0700 /data
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/kharman/
COPY --from=build /out/kharman /usr/local/bin/kharman

USER 10001:10001
WORKDIR /data
VOLUME /data
ENV KHARMAN_LISTEN=0.0.0.0:8080 \
    KHARMAN_DATABASE_URL=sqlite:///data/kharman.db
EXPOSE 8080
# The shell expands the port, so that the check follows a changed KHARMAN_LISTEN.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s --retries=3 \
    CMD ["sh", "-c", "exec curl -fsS --noproxy '*' --max-time 4 http://127.0.0.1:${KHARMAN_LISTEN##*:}/readyz"]

# With no shell in between, the server gets SIGTERM itself and finishes the requests under way.
STOPSIGNAL SIGTERM
ENTRYPOINT ["kharman"]
CMD ["serve"]
